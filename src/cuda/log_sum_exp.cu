#include "cuda/dispatch.cuh"

namespace treefold::detail::gpu {

template void reduce_builtin<Family::log_sum_exp>(const Backend&, const Job&, const Lines&);
template void scan_builtin<Family::log_sum_exp>(const Backend&, const Job&, const Lines&, ScanKind);

}  // namespace treefold::detail::gpu
