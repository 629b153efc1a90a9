// The instructions whose results depend on their operands alone.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "arithmetic/lanes.hpp"
#include "ptx/mnemonic.hpp"

namespace treefold::check {

inline constexpr int most_operands = 4;

// In the order of the instruction's text. An output may be the same row as an input.
struct Rows {
  std::array<Row*, most_operands> out;
  std::array<const Row*, most_operands> in;
};

// Writes the given lanes of the outputs, and leaves the others.
using Compute = void (*)(const Rows& rows, Lanes lanes, std::uint32_t options);

// Which bits of a result an undefined bit of an input spoils.
enum class Spread : std::uint8_t {
  all,
  // Each bit of a result follows from at most one bit of each input that does not steer: logic, shifts,
  // moves, selections, and conversions between integers that do not saturate.
  bitwise,
  upward,   // its own and the higher ones: integer add, sub and neg
  product,  // upward, but for .hi, and none if the other factor is a defined 0: integer mul and mad
  halves    // those of its own 16 bits: arithmetic on packed pairs
};

struct Computation {
  Compute run = nullptr;
  std::uint32_t options = 0;
  int outputs = 1;
  int inputs = 0;
  std::array<Type, most_operands> input_types{};
  Spread spread = Spread::all;
  std::uint8_t steering = 0;  // a bit for each input that is a shift's count, a selector or the like
  // The carry flag is then the last input or output, and is counted, though the text does not name it.
  bool reads_carry = false;
  bool writes_carry = false;
};

// `outputs` and `inputs` count the registers and numbers in the text, so `mov.b64 {a, b}, c` and
// `setp.eq.s32 p|q, a, b` have two outputs. Nothing if the instruction, a modifier or a count is not known.
// A conversion to an integer extends its result to 64 bits, since its register may be wider than its type.
std::optional<Computation> find_computation(Mnemonic mnemonic, int outputs, int inputs);

}  // namespace treefold::check
