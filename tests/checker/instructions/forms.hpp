// Every form of every pure instruction, with its operands.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arithmetic/computation.hpp"

namespace treefold::check::test {

struct Operand {
  enum class Kind : std::uint8_t { any, bit_position, carry, constant };

  Type type = Type::none;
  Kind kind = Kind::any;
  std::uint64_t constant = 0;

  auto operator<=>(const Operand&) const = default;
};

struct Form {
  std::string mnemonic;
  std::string name;  // with its operands, so no two have the same
  std::vector<Operand> outputs;
  std::vector<Operand> inputs;

  [[nodiscard]] bool is_approximate() const;
  [[nodiscard]] std::optional<Computation> find() const;
};

// From lines such as "mul.wide.{u16,s16} b32 = A A". Braces list choices. A and B stand for the mnemonic's
// first and second types; "position" is 0 to 31, "carry" is the flag, and a number is itself.
std::vector<Form> expand_forms(const std::string& table);

// Those that sm_90 has.
const std::vector<Form>& all_forms();

}  // namespace treefold::check::test
