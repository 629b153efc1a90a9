// Tuning constants that send small arrays through every kind of split, and a source and operators that show
// any mistake in one.
#pragma once

#include "support/random.hpp"
#include "treefold/cpu/tuning.hpp"

namespace treefold::test {

struct ScrambledOffset {
  std::uint64_t operator()(std::int64_t offset) const { return scramble(static_cast<std::uint64_t>(offset)); }
};

// x -> scale * x + shift. Composing these is associative but not commutative; scrambling makes it neither.
template <bool exact>
struct Compose {
  using Value = std::uint64_t;
  using Output = std::uint64_t;
  struct Accumulator {
    std::uint64_t scale;
    std::uint64_t shift;
  };
  static constexpr bool associative = exact;

  [[nodiscard]] Accumulator enter(Value value, std::int64_t position) const {
    return {value | 1, static_cast<std::uint64_t>(position) + 7};
  }
  Accumulator operator()(Accumulator earlier, Accumulator later) const {
    const std::uint64_t shift = later.scale * earlier.shift + later.shift;
    return {earlier.scale * later.scale, exact ? shift : scramble(shift)};
  }
  [[nodiscard]] Output finish(Accumulator total) const { return total.scale ^ total.shift; }
};

inline detail::cpu::Tuning tiny_tuning(Random& random) {
  return {.elements_per_thread = 8,
          .items_per_thread = random.between(1, 4),
          .run_bytes = random.between(1, 2000),
          .shortest_reduced_run = random.between(1, 20),
          .shortest_scanned_run = random.between(1, 20),
          .shortest_gathered_run = random.between(2, 20),
          .crossed_lines = random.between(1, 8),
          .fewest_lines_in_row = random.between(1, 8),
          .row_bytes = random.between(1, 500),
          .narrowest_row_bytes = random.between(1, 100),
          .gathered_panel_bytes = random.between(1, 2000),
          .smallest_panel = random.between(1, 100),
          .scanned_piece_bytes = random.between(1, 4000),
          .piece_length_per_byte = random.between(0, 1),
          .batch_bytes = random.between(1, 2000),
          .groups_in_one_pass = random.between(0, 20),
          .most_buckets = random.between(1, 8)};
}

}  // namespace treefold::test
