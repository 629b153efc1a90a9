#include "cpu/kernels/build.hpp"

namespace treefold::detail::cpu {

template void scan_builtin<this_set, Family::sum>(const Job&, const Lines&, ScanKind, int);
template void scan_builtin<this_set, Family::sum>(const Job&, const Segments&, ScanKind, int);

}  // namespace treefold::detail::cpu
