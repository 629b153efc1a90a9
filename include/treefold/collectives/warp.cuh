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

}  // namespace warp

namespace detail::gpu {

template <class Key>
TREEFOLD_DEVICE auto word_of_key(Key key) {
  static_assert(
      (std::is_integral_v<Key> || std::is_enum_v<Key> || std::is_pointer_v<Key>) && sizeof(Key) <= 8,
      "treefold: a key is an integer of up to 64 bits, an enum or a pointer");
  if constexpr (sizeof(Key) == 8) {
    return detail::bits_as<unsigned long long>(key);
  } else {
    return static_cast<unsigned>(key);  // NOLINT(bugprone-signed-char-misuse): equal keys stay equal
  }
}

// For lanes whose members form a line already.
struct NoKey {};

TREEFOLD_DEVICE warp::Lanes with_key(NoKey /*key*/, warp::Lanes lanes) { return lanes; }
template <class Key>
TREEFOLD_DEVICE warp::Lanes with_key(Key key, warp::Lanes lanes) {
  return {lanes.mask(), lanes.members() & __match_any_sync(lanes.mask(), key)};
}

// Whether the caller has the key of `lane`, and is one of its members.
template <class Key>
TREEFOLD_DEVICE bool shares_line(int lane, [[maybe_unused]] Key key, warp::Lanes lanes) {
  bool shares = lanes.members() == lanes.mask() || (lanes.members() >> lane & 1) != 0;
  if constexpr (!std::is_same_v<Key, NoKey>) shares &= key == shuffle(key, lane, lanes.mask());
  return shares;
}

TREEFOLD_DEVICE int last_lane_of(unsigned lanes) { return warp_size - 1 - __clz(static_cast<int>(lanes)); }

// The member before the caller, or for the first, itself.
TREEFOLD_DEVICE int previous_member(warp::Lanes lanes) {
  return last_lane_of(lanes.is_leader() ? 1U << lane_id() : lanes.members() & lanes_before());
}

// All the lines advance together, a level at a time. `source` is the member that ends the block before the
// caller's. When the two blocks join, that member's own source takes over, so no lane has to search the mask.
template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator scan_side_by_side(const Operator& op, Accumulator value, warp::Lanes lanes) {
  // The first levels are nearly always needed, and a vote costs as much as a shuffle.
  constexpr int unasked_size = 2;
  const int rank = lanes.rank();
  int source = previous_member(lanes);
#pragma unroll
  for (int size = 1; size < warp_size; size *= 2) {
    if (size > unasked_size && !__any_sync(lanes.mask(), rank >= size)) break;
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
TREEFOLD_DEVICE Accumulator reduce_side_by_side(const Operator& op, const Accumulator& value,
                                                warp::Lanes lanes) {
  return shuffle(scan_side_by_side(op, value, lanes), last_lane_of(lanes.members()), lanes.mask());
}

template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator scan_members(const Operator& op, const Accumulator& value, warp::Lanes lanes) {
  if (lanes.members() != whole_warp) return scan_side_by_side(op, value, lanes);
  if constexpr (std::is_same_v<Operator, Sum<std::uint32_t>>) {
    return running_sum_of_lanes(value);
  } else {
    return LaneTree<Accumulator>(op, &value, static_cast<int>(lane_id())).prefix();
  }
}

template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator reduce_mask(const Operator& op, const Accumulator& value, unsigned mask) {
  if constexpr (reduces_in_one_instruction<Operator>) {
    return reduce_in_one_instruction<Operator>(mask, value);
  } else {
    return mask == whole_warp ? reduce_lanes(op, value, static_cast<int>(lane_id()))
                              : reduce_side_by_side(op, value, mask);
  }
}

// The instruction takes one line at a time, so it is the faster way only for a few. The size of one, which
// holds the last lane, shows about how many there are. Returns whether it did them all.
template <class Operator, class Key>
TREEFOLD_DEVICE bool reduce_few_lines(std::uint32_t value, Key key, warp::Lanes lanes, bool in_line,
                                      std::uint32_t& total) {
  constexpr int most_lines = 4;
  constexpr int smallest_share = 6;  // a line of under a sixth of the lanes is seldom one of so few
  unsigned left = lanes.mask();
#pragma unroll
  for (int turn = 0; turn < most_lines; ++turn) {
    if (turn > 0) in_line = shares_line(last_lane_of(left), key, lanes);
    const unsigned line = __ballot_sync(lanes.mask(), in_line);
    if (turn == 0 && __popc(line) * smallest_share < __popc(left)) return false;
    const std::uint32_t of_line = reduce_in_one_instruction<Operator>(lanes.mask(), in_line ? value : 0);
    if (in_line) total = of_line;
    left &= ~line;
    if (left == 0) return true;
  }
  return false;
}

// Matching keys takes longer than seeing that there is only one.
template <class Operator, class Accumulator, class Key>
TREEFOLD_DEVICE Accumulator reduce_members(const Operator& op, const Accumulator& value, Key key,
                                           warp::Lanes lanes) {
  const bool in_last_line = shares_line(last_lane_of(lanes.mask()), key, lanes);
  if (std::is_same_v<Key, NoKey> ? lanes.members() == lanes.mask() : __all_sync(lanes.mask(), in_last_line))
    return reduce_mask(op, value, lanes.mask());
  if constexpr (reduces_in_one_instruction<Operator>) {
    if (Accumulator total = 0; reduce_few_lines<Operator>(value, key, lanes, in_last_line, total))
      return total;
  }
  return reduce_side_by_side(op, value, with_key(key, lanes));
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

// The members that have the caller's key.
template <class Key>
TREEFOLD_DEVICE Lanes group_by_key(Key key, Lanes lanes = {}) {
  return detail::gpu::with_key(detail::gpu::word_of_key(key), lanes);
}

// Every member gets the result.
template <class T, class Operator>
TREEFOLD_DEVICE T reduce(T value, Operator op, Lanes lanes = {}) {
  const detail::gpu::Collective<T, Operator> call(op);
  return call.finish(detail::gpu::reduce_members(call.op, call.enter(value), detail::gpu::NoKey{}, lanes));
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
  const detail::gpu::Collective<T, Operator> call(op);
  return call.finish(
      detail::gpu::reduce_members(call.op, call.enter(value), detail::gpu::word_of_key(key), lanes));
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
