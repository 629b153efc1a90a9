// Refuses outputs whose writes could reach the input, or each other.
#pragma once

#include <cstdint>
#include <string_view>

#include "treefold/plan/call.hpp"

namespace treefold::detail {

enum class InPlace : std::uint8_t { refused, allowed };

// The test is conservative: it proves the usual interleavings apart (two columns of one matrix, its left
// and right halves, real and imaginary parts) and refuses what it cannot prove.
void check_overlap(std::string_view call, const Argument& in, const Argument& out, InPlace in_place);

}  // namespace treefold::detail
