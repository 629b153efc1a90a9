#include "cpu/kernels/build.hpp"

namespace treefold::detail::cpu {

TREEFOLD_CONVERSIONS(template);

}  // namespace treefold::detail::cpu
