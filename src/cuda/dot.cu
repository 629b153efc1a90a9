#include "cuda/dispatch.cuh"

namespace treefold::detail::gpu {

template void reduce_builtin<Family::dot>(const Backend&, const Job&, const Lines&);

}  // namespace treefold::detail::gpu
