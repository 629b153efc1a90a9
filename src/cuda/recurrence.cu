#include "cuda/dispatch.cuh"

namespace treefold::detail::gpu {

template void scan_builtin<Family::recurrence>(const Backend&, const Job&, const Lines&, ScanKind);

}  // namespace treefold::detail::gpu
