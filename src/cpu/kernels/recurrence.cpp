#include "cpu/kernels/build.hpp"

namespace treefold::detail::cpu {

template void scan_builtin<this_set, Family::recurrence>(const Job&, const Lines&, ScanKind, int);

}  // namespace treefold::detail::cpu
