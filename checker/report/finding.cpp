#include "report/finding.hpp"

namespace treefold::check {

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::race: return "race";
    case Kind::shuffle_source: return "shuffle-source";
    case Kind::mask_mismatch: return "mask-mismatch";
    case Kind::divergent_barrier: return "divergent-barrier";
    case Kind::uninitialized_read: return "uninitialized-read";
    case Kind::out_of_bounds: return "out-of-bounds";
    case Kind::unchecked_launch: return "unchecked-launch";
    case Kind::order_dependent: return "order-dependent";
    case Kind::deadlock: return "deadlock";
    case Kind::failed_assertion: return "failed-assertion";
  }
  return "";
}

}  // namespace treefold::check
