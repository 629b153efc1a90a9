// Reductions and scans across the lanes of a warp. The members of a line are taken in lane order, so the
// result has the bits of `reduce` or `scan` on an array of their values.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "treefold/collectives/operand.cuh"
#include "treefold/cuda/warp_tree.cuh"

namespace treefold {
namespace warp {

// The lanes that make a call together, and those of them that form the caller's line. A mask converts to it.
class Lanes {
 public:
  TREEFOLD_DEVICE Lanes(unsigned mask = detail::gpu::whole_warp) : mask_(mask), members_(mask) {}
  template <std::same_as<bool> Flag>
  TREEFOLD_DEVICE Lanes(Flag /*flag*/) : Lanes() {
    static_assert(!std::is_same_v<Flag, bool>,
                  "treefold: pass a mask of lanes, such as __ballot_sync gives, not a flag");
  }
  // The callers' `members` must split `mask` into sets that do not overlap.
  TREEFOLD_DEVICE Lanes(unsigned mask, unsigned members) : mask_(mask), members_(members) {}

  [[nodiscard]] TREEFOLD_DEVICE unsigned mask() const { return mask_; }
  [[nodiscard]] TREEFOLD_DEVICE unsigned members() const { return members_; }
  [[nodiscard]] TREEFOLD_DEVICE int size() const { return __popc(members_); }
  // How many members come before the caller.
  [[nodiscard]] TREEFOLD_DEVICE int rank() const { return __popc(members_ & detail::gpu::lanes_before()); }
  // The first member's lane. One atomic from each leader is one for each key.
  [[nodiscard]] TREEFOLD_DEVICE int leader() const { return __ffs(static_cast<int>(members_)) - 1; }
  [[nodiscard]] TREEFOLD_DEVICE bool is_leader() const {
    return (members_ & detail::gpu::lanes_before()) == 0;
  }

 private:
  unsigned mask_;
  unsigned members_;
};

// The members that have the caller's key. Every lane of the mask must call it.
template <class Key>
TREEFOLD_DEVICE Lanes group_by_key(Key key, Lanes lanes = {}) {
  static_assert(
      (std::is_integral_v<Key> || std::is_enum_v<Key> || std::is_pointer_v<Key>) && sizeof(Key) <= 8,
      "treefold: a key is an integer of up to 64 bits, an enum or a pointer");
  if constexpr (sizeof(Key) == 8) {
    return {lanes.mask(),
            lanes.members() & __match_any_sync(lanes.mask(), detail::bits_as<unsigned long long>(key))};
  } else {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): equal keys stay equal
    return {lanes.mask(), lanes.members() & __match_any_sync(lanes.mask(), static_cast<unsigned>(key))};
  }
}

}  // namespace warp

namespace detail::gpu {

TREEFOLD_DEVICE int last_lane_of(unsigned lanes) { return warp_size - 1 - __clz(static_cast<int>(lanes)); }

// The member before the caller, or for the first, itself.
TREEFOLD_DEVICE int previous_member(warp::Lanes lanes) {
  return lanes.is_leader() ? static_cast<int>(lane_id()) : last_lane_of(lanes.members() & lanes_before());
}

// All the lines advance together, a level at a time. `source` is the member that ends the block before the
// caller's. When the two blocks join, that member's own source takes over, so no lane has to search the mask.
template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator scan_members(const Operator& op, Accumulator value, warp::Lanes lanes) {
  if (lanes.members() == whole_warp)
    return LaneTree<Accumulator>(op, &value, static_cast<int>(lane_id())).prefix();
  const int rank = lanes.rank();
  int source = previous_member(lanes);
#pragma unroll
  for (int size = 1; size < warp_size; size *= 2) {
    if (!__any_sync(lanes.mask(), rank >= size)) break;
    const Accumulator earlier = shuffle(value, source, lanes.mask());
    const int further = 2 * size < warp_size ? shuffle(source, source, lanes.mask()) : source;
    if ((rank & size) != 0) {
      value = op(earlier, value);
      source = further;
    }
  }
  return value;
}

template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator reduce_members(const Operator& op, const Accumulator& value, warp::Lanes lanes) {
  if constexpr (reduces_in_one_instruction<Operator>) {
    return reduce_in_one_instruction<Operator>(lanes.members(), value);
  } else {
    if (lanes.members() == whole_warp) return reduce_lanes(op, value, static_cast<int>(lane_id()));
    return shuffle(scan_members(op, value, lanes), last_lane_of(lanes.members()), lanes.mask());
  }
}

// The total of the members before the caller. The first gets its own value.
template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator total_before(const Operator& op, const Accumulator& value, warp::Lanes lanes) {
  return shuffle(scan_members(op, value, lanes), previous_member(lanes), lanes.mask());
}

}  // namespace detail::gpu

// Every lane of the mask must make the same call, with the same mask, and no other lane may. `op` is a
// built-in operator or your own, as in custom.hpp. The result has the value's type.
namespace warp {

// Every member gets the result.
template <class T, class Operator>
TREEFOLD_DEVICE T reduce(T value, Operator op, Lanes lanes = {}) {
  const detail::gpu::Collective<T, Operator> call(op);
  return call.finish(detail::gpu::reduce_members(call.op, call.enter(value), lanes));
}

template <class T, class Operator>
TREEFOLD_DEVICE T inclusive_scan(T value, Operator op, Lanes lanes = {}) {
  const detail::gpu::Collective<T, Operator> call(op);
  return call.finish(detail::gpu::scan_members(call.op, call.enter(value), lanes));
}

// The first member gets the identity.
template <class T, detail::gpu::NotANumber Operator>
TREEFOLD_DEVICE T exclusive_scan(T value, Operator op, Lanes lanes = {}) {
  const detail::gpu::Collective<T, Operator> call(op);
  const auto before = detail::gpu::total_before(call.op, call.enter(value), lanes);
  return call.finish(detail::gpu::choose(lanes.is_leader(), call.identity(), before));
}

// The first member gets `initial`, and each other `initial + result`.
template <class T, detail::gpu::NotANumber Operator>
  requires(!std::is_same_v<Operator, Lanes>)
TREEFOLD_DEVICE T exclusive_scan(T value, std::type_identity_t<T> initial, Operator op, Lanes lanes = {}) {
  const detail::gpu::Collective<T, Operator> call(op);
  const auto before = detail::gpu::total_before(call.op, call.enter(value), lanes);
  return call.finish(lanes.is_leader() ? call.enter(initial) : call.op(call.enter(initial), before));
}

// Lanes with equal keys form a line. To use a grouping twice, or to find its leaders, call `group_by_key`.
template <class Key, class T, class Operator>
TREEFOLD_DEVICE T reduce_by_key(Key key, T value, Operator op, Lanes lanes = {}) {
  return warp::reduce(value, op, warp::group_by_key(key, lanes));
}

template <class Key, class T, class Operator>
TREEFOLD_DEVICE T inclusive_scan_by_key(Key key, T value, Operator op, Lanes lanes = {}) {
  return warp::inclusive_scan(value, op, warp::group_by_key(key, lanes));
}

template <class Key, class T, detail::gpu::NotANumber Operator>
TREEFOLD_DEVICE T exclusive_scan_by_key(Key key, T value, Operator op, Lanes lanes = {}) {
  return warp::exclusive_scan(value, op, warp::group_by_key(key, lanes));
}

template <class Key, class T, detail::gpu::NotANumber Operator>
  requires(!std::is_same_v<Operator, Lanes>)
TREEFOLD_DEVICE T exclusive_scan_by_key(Key key, T value, std::type_identity_t<T> initial, Operator op,
                                        Lanes lanes = {}) {
  return warp::exclusive_scan(value, initial, op, warp::group_by_key(key, lanes));
}

}  // namespace warp
}  // namespace treefold
