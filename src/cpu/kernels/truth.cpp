#include "cpu/kernels/build.hpp"

namespace treefold::detail::cpu {

template void reduce_builtin<this_set, Family::truth>(const Job&, const Lines&, int);
template void reduce_builtin<this_set, Family::truth>(const Job&, const Segments&, int);
template void scan_builtin<this_set, Family::truth>(const Job&, const Lines&, ScanKind, int);
template void scan_builtin<this_set, Family::truth>(const Job&, const Segments&, ScanKind, int);

}  // namespace treefold::detail::cpu
