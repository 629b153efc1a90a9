#include "cuda/segments/dispatch.cuh"

namespace treefold::detail::gpu {

template void reduce_builtin_segments<Family::sum>(const Backend&, const Job&, const Segments&);
template void scan_builtin_segments<Family::sum>(const Backend&, const Job&, const Segments&, ScanKind);

}  // namespace treefold::detail::gpu
