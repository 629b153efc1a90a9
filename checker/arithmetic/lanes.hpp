// A warp's threads, and one register of all of them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace treefold::check {

inline constexpr int warp_size = 32;

using Lanes = std::uint32_t;  // a bit for each
inline constexpr Lanes all_lanes = 0xffffffff;

// Bits past the register's width mean nothing, so whoever reads a row cuts it to the type. A predicate is bit
// 0.
using Row = std::array<std::uint64_t, warp_size>;

constexpr Lanes lane_bit(int lane) { return Lanes{1} << lane; }
constexpr bool has_lane(Lanes lanes, int lane) { return (lanes >> lane & 1) != 0; }
constexpr int first_lane(Lanes lanes) { return std::countr_zero(lanes); }

template <class Body>
void for_each_lane(Lanes lanes, const Body& body) {
  for (; lanes != 0; lanes &= lanes - 1) body(first_lane(lanes));
}

constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

// Calls `body(lanes, value)` for each value that the lanes hold in their low bits. The row is a copy, since
// the body may write the register.
template <class Body>
void for_each_value(const Row values, int bits, Lanes lanes, const Body& body) {
  while (lanes != 0) {
    const std::uint64_t value = values[static_cast<std::size_t>(first_lane(lanes))] & low_bits(bits);
    Lanes same = 0;
    for (std::size_t lane = 0; lane < warp_size; ++lane)
      same |= static_cast<Lanes>((values[lane] & low_bits(bits)) == value) << lane;
    body(same & lanes, value);
    lanes &= ~same;
  }
}

}  // namespace treefold::check
