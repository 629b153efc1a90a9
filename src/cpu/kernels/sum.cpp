#include "cpu/kernels/build.hpp"

namespace treefold::detail::cpu {

template void reduce_builtin<this_set, Family::sum>(const Job&, const Lines&, int);
template void reduce_builtin<this_set, Family::sum>(const Job&, const Segments&, int);
template void reduce_builtin<this_set, Family::dot>(const Job&, const Lines&, int);
template void reduce_builtin<this_set, Family::dot>(const Job&, const Segments&, int);
template void reduce_builtin<this_set, Family::deviation>(const Job&, const Lines&, int);
template void reduce_builtin<this_set, Family::deviation>(const Job&, const Segments&, int);

}  // namespace treefold::detail::cpu
