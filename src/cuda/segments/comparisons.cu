#include "cuda/segments/dispatch.cuh"

namespace treefold::detail::gpu {

template void reduce_builtin_segments<Family::extremum>(const Backend&, const Job&, const Segments&);
template void scan_builtin_segments<Family::extremum>(const Backend&, const Job&, const Segments&, ScanKind);
template void reduce_builtin_segments<Family::arg_extremum>(const Backend&, const Job&, const Segments&);
template void reduce_builtin_segments<Family::truth>(const Backend&, const Job&, const Segments&);
template void scan_builtin_segments<Family::truth>(const Backend&, const Job&, const Segments&, ScanKind);

}  // namespace treefold::detail::gpu
