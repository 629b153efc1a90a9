#include "cuda/segments/dispatch.cuh"

namespace treefold::detail::gpu {

template void reduce_builtin_segments<Family::norm>(const Backend&, const Job&, const Segments&);
template void reduce_builtin_segments<Family::log_sum_exp>(const Backend&, const Job&, const Segments&);
template void scan_builtin_segments<Family::log_sum_exp>(const Backend&, const Job&, const Segments&,
                                                         ScanKind);
template void reduce_builtin_segments<Family::deviation>(const Backend&, const Job&, const Segments&);
template void reduce_builtin_segments<Family::counted>(const Backend&, const Job&, const Segments&);

}  // namespace treefold::detail::gpu
