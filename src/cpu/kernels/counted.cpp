#include "cpu/kernels/build.hpp"

namespace treefold::detail::cpu {

template void reduce_builtin<this_set, Family::counted>(const Job&, const Lines&, int);
template void reduce_builtin<this_set, Family::counted>(const Job&, const Segments&, int);

}  // namespace treefold::detail::cpu
