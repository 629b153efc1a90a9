#include "support/data.hpp"

#include <algorithm>
#include <cmath>

#include "support/halves.hpp"
#include "support/random.hpp"

namespace treefold::test {
namespace {

int fraction_bits(DType real) {
  if (real == float16) return float16_format.fraction_bits;
  if (real == bfloat16) return bfloat16_format.fraction_bits;
  return real == float32 ? 23 : 52;
}

class Generator {
 public:
  explicit Generator(const Case& call)
      : call_(call),
        random_(call.seed),
        array_(call.in, call.shape),
        part_(part_of(call.in)),
        parts_(array_.size() * (is_complex(call.in) ? 2 : 1)),
        length_(static_cast<double>(std::max<std::int64_t>(call.line_length(), 2))),
        top_bit_(std::uint64_t{1} << (8 * size_of(part_) - 1)) {}

  Array generate() && {
    if (call_.in == boolean || is_logical(call_.op)) {
      truths();
    } else if (call_.op == Op::sum || is_statistic(call_.op)) {
      terms();
    } else if (call_.op == Op::prod) {
      is_inexact(call_.in) ? inexact_factors() : integer_factors();
    } else {
      contenders();
    }
    if (call_.flavour != Flavour::ordinary) is_inexact(call_.in) ? add_special_floats() : add_range_ends();
    return std::move(array_);
  }

 private:
  // True for about `times` elements of each line.
  bool in_each_line(double times) { return random_.chance(std::min(times / length_, 0.5)); }
  std::uint64_t random_sign() { return random_.bits() & top_bit_; }

  // The value that decides the result is rare, so that its place matters and some lines lack it.
  void truths() {
    const Op op = call_.op;
    const bool counts = (op == Op::sum || is_statistic(op)) && call_.out_type() != boolean;
    const bool usual = op == Op::all || op == Op::prod || op == Op::min || op == Op::argmin;
    const std::int64_t size = array_.size();
    const auto width = static_cast<std::int64_t>(8 * size_of(part_));
    for (std::int64_t i = 0; i < size; ++i) {
      if ((counts ? random_.chance(0.5) : in_each_line(1)) == usual) continue;
      // A single bit, which a narrowing conversion or a flush would lose.
      const std::int64_t part = is_complex(call_.in) ? 2 * i + random_.between(0, 1) : i;
      array_.set_bits(part, call_.in == boolean ? 1 : std::uint64_t{1} << random_.between(0, width - 2));
    }
  }

  // Mixed magnitudes, so that nearly every addition rounds.
  void terms() {
    const int largest = part_ == float16 ? 2 : 8;
    for (std::int64_t i = 0; i < parts_; ++i) {
      if (is_inexact(call_.in)) {
        const double scale = power_of_two(largest - static_cast<int>(random_.bits() % 16));
        array_.set_number(i, scale * random_.signed_unit());
      } else {
        array_.set_bits(i, random_.bits());
      }
    }
  }

  // Odd, so that a wrapping product never reaches zero; mostly 1 or -1 if the product is a float.
  void integer_factors() {
    const bool wraps = !is_inexact(call_.out_type());
    for (std::int64_t i = 0; i < parts_; ++i) {
      const std::uint64_t bits = random_.bits();
      const double sign = is_signed(call_.in) && bits % 2 == 0 ? -1 : 1;
      wraps ? array_.set_bits(i, bits | 1) : array_.set_number(i, in_each_line(4) ? 3 * sign : sign);
    }
  }

  // So near to modulus 1 that a line's product neither overflows nor vanishes. A type too coarse for that
  // strays further from 1, but less often.
  void inexact_factors() {
    const double spread = std::max(1 / std::sqrt(length_), power_of_two(2 - fraction_bits(part_)));
    const double rate = 1 / (length_ * spread * spread);
    const std::int64_t size = array_.size();
    for (std::int64_t i = 0; i < size; ++i) {
      const double modulus = random_.chance(rate) ? 1 + spread * random_.signed_unit() : 1;
      const double slope = random_.signed_unit();
      if (is_complex(call_.in)) {
        array_.set_number(2 * i, modulus * (1 - slope * slope) / (1 + slope * slope));
        array_.set_number(2 * i + 1, modulus * 2 * slope / (1 + slope * slope));
      } else {
        array_.set_number(i, std::copysign(modulus, slope));
      }
    }
  }

  // A scan meets new records all along; a reduction has a few outliers, which tie for the arg forms.
  void contenders() {
    for (std::int64_t i = 0; i < parts_; ++i) {
      double level = random_.signed_unit();
      if (call_.form != reduction) {
        level *= static_cast<double>(call_.reverse ? parts_ - i : i + 1) / static_cast<double>(parts_);
      } else if (!in_each_line(8)) {
        level /= 4;
      }
      if (is_arg(call_.op)) level = std::trunc(level * 3) / 3;
      if (is_inexact(call_.in)) {
        array_.set_number(i, 1000 * level);
      } else {
        const auto bits =
            static_cast<std::uint64_t>(static_cast<std::int64_t>(level * static_cast<double>(top_bit_)));
        const bool has_spare_bits = size_of(part_) == 8 && !is_arg(call_.op);
        array_.set_bits(
            i, (bits + (is_signed(call_.in) ? 0 : top_bit_)) ^ (has_spare_bits ? random_.bits() % 1024 : 0));
      }
    }
  }

  void add_special_floats() {
    const std::uint64_t fraction = (std::uint64_t{1} << fraction_bits(part_)) - 1;
    const std::uint64_t infinity = (top_bit_ - 1) & ~fraction;
    const std::uint64_t usual_zero = random_.chance(0.7) ? top_bit_ : 0;
    // Two tiny factors make zero, and a truth test should not be swamped.
    const bool sparse = call_.op == Op::prod || is_logical(call_.op);
    for (std::int64_t i = 0; i < parts_; ++i) {
      if (call_.flavour == Flavour::signed_zeros) {
        if (!in_each_line(0.3)) array_.set_bits(i, in_each_line(1) ? usual_zero ^ top_bit_ : usual_zero);
      } else if (call_.flavour == Flavour::subnormal) {
        if (!sparse || in_each_line(1)) array_.set_bits(i, random_.bits() & (top_bit_ | fraction));
      } else if (in_each_line(2)) {
        const std::uint64_t payload = random_.chance(0.4) ? (random_.bits() & fraction) | 1 : 0;
        array_.set_bits(i, random_sign() | infinity | payload);
      }
    }
  }

  // Whole lines of one extreme value tie with any padding. A bool is true for every byte but zero.
  void add_range_ends() {
    const std::array<std::uint64_t, 4> ends = {0, top_bit_ - 1, top_bit_, ~std::uint64_t{0}};
    const std::uint64_t usual = random_.pick(ends);
    for (std::int64_t i = 0; i < parts_; ++i) {
      if (call_.in == boolean) {
        if (array_.get<std::uint8_t>(i) != 0) array_.set_bits(i, random_.between(1, 255));
      } else if (in_each_line(1)) {
        array_.set_bits(i, random_.pick(ends));
      } else if (call_.flavour == Flavour::signed_zeros) {
        array_.set_bits(i, usual);
      }
    }
  }

  const Case& call_;
  Random random_;
  Array array_;
  DType part_;
  std::int64_t parts_;
  double length_;
  std::uint64_t top_bit_;
};

}  // namespace

Array make_input(const Case& call) { return Generator(call).generate(); }

Scalar make_initial(const Case& call) {
  const DType type = is_arg(call.op) ? call.in : call.out_type();
  const Array value = make_input({.op = call.op,
                                  .in = type,
                                  .out = call.out_type(),
                                  .flavour = type == boolean ? Flavour::ordinary : call.flavour,
                                  .seed = ~call.seed});
  return {type, value.bytes.data()};
}

}  // namespace treefold::test
