// Reads numbers and operands.
#pragma once

#include "ptx/syntax.hpp"
#include "ptx/tokens.hpp"

namespace treefold::check {

// A literal, or arithmetic on integer ones, which inline assembly may hold.
Operand parse_number(Tokens& tokens);
// An integer from 0 to `most`.
std::int64_t parse_count(Tokens& tokens, std::int64_t most);
// The "+ 4" or "- 4" after a name, or 0.
std::uint64_t parse_addend(Tokens& tokens);
Operand parse_operand(Tokens& tokens);

}  // namespace treefold::check
