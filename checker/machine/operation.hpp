// A launch or a copy, and what comes before it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "machine/identities.hpp"
#include "report/finding.hpp"

namespace treefold::check {

struct Extent {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] std::int64_t count() const { return std::int64_t{x} * y * z; }
  [[nodiscard]] std::array<std::int64_t, 3> position_of(std::int64_t index) const {
    return {index % x, index / x % y, index / x / y};
  }
};

// For each stream, the last of its operations that is known to be over, by its first serial.
using StreamClock = std::vector<Serial>;

struct Operation {
  std::string_view name;  // the kernel's, or the copying function's
  bool is_kernel = false;
  Trace where{};
  Extent grid{};
  Extent block{};
  std::size_t stream = 0;
  Serial first_serial = 0;
};

// How an operation stands to earlier ones.
struct Precedence {
  StreamClock after;
  // A kernel that may start early has less before it, until it waits. Otherwise this is the same.
  StreamClock early;
  bool follows_all = true;  // even at its start
  bool all_are_over =
      true;  // the host has waited for all the earlier ones, so no later one overlaps them either
};

}  // namespace treefold::check
