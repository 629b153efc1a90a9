#include "samples.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>

#include "arithmetic/float_format.hpp"
#include "arithmetic/integer_types.hpp"

namespace treefold::check::test {
namespace {

using arithmetic::Format;
using arithmetic::format_of;

// The standard fixes this engine's output, though not that of its distributions.
using Random = std::mt19937_64;

constexpr std::size_t usual_samples = 16384;
constexpr std::size_t edge_count = 64;  // of each type

std::uint64_t power_of_two(Format format, int exponent) {
  const int biased = std::clamp(exponent + format.bias(), 0, 2 * format.bias() + 1);
  return static_cast<std::uint64_t>(biased) << format.fraction_bits;
}

Column float_edges(Format format) {
  const std::uint64_t normal = std::uint64_t{1} << format.fraction_bits;
  const std::uint64_t quiet = format.quiet_bit();
  const std::uint64_t one = format.one();
  const std::uint64_t infinity = format.infinity();
  Column edges{0, 1, 3, quiet, normal - 1, normal, normal + 1, 2 * normal - 1};
  edges.insert(edges.end(), {one - normal, one - 2, one - 1, one, one + 1, one + quiet, one + normal});
  edges.insert(edges.end(), {infinity - normal, infinity - 2, infinity - 1, infinity});
  edges.insert(edges.end(), {infinity + 1, infinity + quiet, infinity + quiet + 5, format.sign() - 1});
  for (const int exponent : {-format.fraction_bits - 1, format.fraction_bits, 7, 15, 16, 31, 32, 63, 64}) {
    edges.push_back(power_of_two(format, exponent));
  }
  for (std::size_t index = 0; index < edge_count / 2; ++index) edges.push_back(edges[index] | format.sign());
  return edges;
}

Column integer_edges(int bits) {
  Column edges{0, 1, 2, 3, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 127, 128, 255, 256, 257};
  edges.insert(edges.end(),
               {0x7fff, 0x8000, 0xffff, 0x7fffff, 0x1000001, 0x7fffffff, 0x80000000, 0xffffffff});
  edges.insert(edges.end(), {low_bits(bits - 1), low_bits(bits - 1) - 1, 0x5555555555555555});
  for (std::size_t index = 0; index < edge_count / 2; ++index) edges.push_back(~edges[index]);
  return edges;
}

// Often with a run of zeros or ones at the end, so that it lies at or beside a tie, and sometimes with ones
// at the start, so that rounding carries.
std::uint64_t random_digits(Random& random) {
  std::uint64_t digits = random();
  if (random() % 8 == 0) digits |= ~low_bits(static_cast<int>(random() % 64));
  const std::uint64_t tail = low_bits(static_cast<int>(random() % 64));
  switch (random() % 6) {
    case 0:
    case 1: return digits & ~tail;
    case 2: return digits | tail;
    default: return digits;
  }
}

std::uint64_t random_integer(int bits, Random& random) {
  if (random() % 8 == 0) return random() % 72;
  std::uint64_t value = random_digits(random) >> (64 - bits);
  if (random() % 2 == 0) value >>= random() % bits;
  return random() % 4 == 0 ? 0 - value : value;
}

std::uint64_t random_float(Format format, Random& random) {
  // Near 1, the ends of each format's range, and the limits of the integers.
  const std::array centres{0,
                           0,
                           0,
                           0,
                           8,
                           15,
                           28,
                           60,
                           -14,
                           -22,
                           -126,
                           -140,
                           127,
                           -format.bias(),
                           format.bias(),
                           -format.bias() / 2};
  int exponent = centres[random() % centres.size()];
  exponent += static_cast<int>(random() % 13) - 6;
  std::uint64_t value = random() % 4 == 0 ? random() : power_of_two(format, exponent);
  value = (value & ~low_bits(format.fraction_bits)) | random_digits(random) >> (64 - format.fraction_bits);
  if (random() % 8 == 0) value += random() % 3 - 1;
  return random() % 2 == 0 ? value : value ^ format.sign();
}

// Within a few units in the last place, if all three are normal.
std::uint64_t rough_product(Format format, std::uint64_t a, std::uint64_t b) {
  const int bits = format.fraction_bits;
  const std::uint64_t leading = std::uint64_t{1} << bits;
  const auto product = static_cast<std::uint64_t>(
      arithmetic::Uint128{a % leading + leading} * (b % leading + leading) >> bits);
  const std::uint64_t scale = (a - a % leading) + (b - b % leading) - format.one();
  return scale + (product >= 2 * leading ? product / 2 : product - leading);
}

int element_bits(Type type) {
  if (type == Type::u16x2 || type == Type::s16x2) return 16;
  return is_float(type) ? format_of(type).bits : bits_of(type);
}

// Makes the last input nearly cancel the others, or the product of two nearly reach the least normal number.
void relate_inputs(Type type, Columns& columns, std::size_t sample, Random& random) {
  const std::uint64_t a = columns[0][sample];
  const std::uint64_t b = columns[1][sample];
  std::uint64_t related = a;
  if (is_float(type)) {
    const Format format = format_of(type);
    if (columns.size() == 3) related = rough_product(format, a, b);
    if (random() % 2 == 0) related ^= format.sign();
    if (random() % 4 == 0) {
      const std::uint64_t units = random() % 8;
      columns[0][sample] = format.one() + units;
      columns[1][sample] = (std::uint64_t{1} << format.fraction_bits) - units;
      if (columns.size() == 3) columns[2][sample] = related & format.sign();
      return;
    }
  }
  columns.back()[sample] = related + random() % 5 - 2;
}

Columns make_elements(const std::vector<Operand>& inputs, std::size_t count, Random& random) {
  const std::size_t paired = inputs.size() == 1 ? edge_count : edge_count * edge_count;
  Columns columns;
  for (const Operand& input : inputs) {
    const int bits = element_bits(input.type);
    const Column edges = is_float(input.type) ? float_edges(format_of(input.type)) : integer_edges(bits);
    const std::size_t position = columns.size();
    Column& column = columns.emplace_back(count);
    for (std::size_t sample = 0; sample < count; ++sample) {
      if (sample < paired && position < 2) {
        column[sample] = edges[position == 0 ? sample % edge_count : sample / edge_count];
      } else if (sample < 2 * paired && random() % 4 != 0) {
        column[sample] = edges[random() % edge_count];
      } else if (is_float(input.type)) {
        column[sample] = random_float(format_of(input.type), random);
      } else {
        column[sample] = random_integer(bits, random);
      }
    }
  }
  if (inputs.size() > 1 && inputs.front() == inputs.back()) {
    for (std::size_t sample = 2 * paired; sample < count; sample += 4) {
      relate_inputs(inputs[0].type, columns, sample, random);
    }
  }
  return columns;
}

Columns make_samples(const std::vector<Operand>& inputs) {
  Random random;
  const bool exhaustive = inputs.size() == 1 && bits_of(inputs[0].type) == 16;
  const std::size_t count = exhaustive ? 65536 : usual_samples;
  Columns columns = make_elements(inputs, count, random);
  const Columns upper_halves = make_elements(inputs, count, random);
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const Operand& input = inputs[position];
    const int element = element_bits(input.type);
    const std::uint64_t width = low_bits(bits_of(input.type));
    for (std::size_t sample = 0; sample < count; ++sample) {
      std::uint64_t& value = columns[position][sample];
      if (element < bits_of(input.type)) {
        value = (value & low_bits(element)) | upper_halves[position][count - 1 - sample] << element;
      }
      if (exhaustive) value = sample;
      if (input.kind == Operand::Kind::bit_position) value %= 32;
      if (input.kind == Operand::Kind::constant) value = input.constant;
      value = (value & width) | (random() & ~width);
    }
  }
  return columns;
}

}  // namespace

const Columns& samples_for(const Form& form) {
  static std::map<std::vector<Operand>, Columns> made;
  Columns& columns = made[form.inputs];
  if (columns.empty()) columns = make_samples(form.inputs);
  return columns;
}

Columns compute(const Form& form, const Columns& inputs) {
  const std::optional<Computation> computation = form.find();
  if (!computation) throw std::runtime_error("unknown form: " + form.name);
  std::array<Row, most_operands> in{};
  std::array<Row, most_operands> out{};
  const Rows rows{{&out[0], &out[1], &out[2], &out[3]}, {&in[0], &in[1], &in[2], &in[3]}};

  Columns outputs(form.outputs.size(), Column(inputs[0].size()));
  for (std::size_t first = 0; first < inputs[0].size(); first += warp_size) {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      std::copy_n(&inputs[index][first], warp_size, in[index].begin());
    }
    computation->run(rows, all_lanes, computation->options);
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      const std::uint64_t width = low_bits(bits_of(form.outputs[index].type));
      std::ranges::transform(out[index], &outputs[index][first],
                             [&](std::uint64_t bits) { return bits & width; });
    }
  }
  return outputs;
}

std::string describe(const std::vector<Operand>& operands, const Columns& columns, std::size_t sample) {
  std::ostringstream text;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    text << (index == 0 ? "" : " ") << std::hex
         << (columns[index][sample] & low_bits(bits_of(operands[index].type)));
  }
  return text.str();
}

}  // namespace treefold::check::test
