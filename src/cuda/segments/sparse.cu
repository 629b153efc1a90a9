#include "cuda/segments/dispatch.cuh"

namespace treefold::detail::gpu {

template void reduce_builtin_segments<Family::dot>(const Backend&, const Job&, const Segments&);

}  // namespace treefold::detail::gpu
