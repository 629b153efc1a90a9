#include "cuda/dispatch.cuh"

namespace treefold::detail::gpu {

template void reduce_builtin<Family::arg_extremum>(const Backend&, const Job&, const Lines&);

}  // namespace treefold::detail::gpu
