// The arithmetic of the statistics. operators.hpp says what an operator is, and docs/formulas.md what these
// compute.
#pragma once

#include <cstdint>

#include "treefold/core/convert.hpp"
#include "treefold/core/exp_log.hpp"
#include "treefold/core/operators.hpp"

namespace treefold::detail {

// The 2-norm. Very small and very large elements are scaled, and their squares summed apart, as in Blue, "A
// portable Fortran program to find the Euclidean norm of a vector", 1978. The rest are not scaled at all.
template <class T>
struct Norm {
  using Value = T;
  using Output = RealOf<T>;
  struct Accumulator {
    Output small;
    Output medium;
    Output large;
  };
  static constexpr bool associative = false;
  static constexpr bool commutative = true;

  TREEFOLD_INLINE Accumulator enter(T value, std::int64_t /*position*/) const {
    if constexpr (is_complex<T>) {
      return (*this)(square(value.real), square(value.imag));
    } else {
      return square(value);
    }
  }
  TREEFOLD_INLINE Accumulator operator()(Accumulator earlier, Accumulator later) const {
    return {add(earlier.small, later.small), add(earlier.medium, later.medium),
            add(earlier.large, later.large)};
  }
  TREEFOLD_INLINE Output finish(Accumulator total) const {
    const bool large = total.large != 0;
    const bool small = !large && total.medium == 0;
    const Output lesser = multiply(multiply(large ? total.medium : total.small, down), down);
    const Output sum = small ? total.small : add(large ? total.large : total.medium, lesser);
    return canonical(multiply(square_root(sum), large ? +up : (small ? +down : Output{1})));
  }
  TREEFOLD_INLINE Accumulator neutral() const { return {}; }

  // False if all that the part adds is its own square, to the medium sum.
  TREEFOLD_INLINE static bool needs_scaling(Output part) {
    return ((magnitude(part) < least_medium) & (part != 0)) | (magnitude(part) > greatest_medium);
  }

  // Every scaled square is a normal number, and 2^56 of them cannot overflow unless the norm does.
  static constexpr bool single = sizeof(Output) == 4;
  static constexpr auto least_medium = static_cast<Output>(single ? 0x1p-50 : 0x1p-480);
  static constexpr auto greatest_medium = static_cast<Output>(single ? 0x1p32 : 0x1p480);
  static constexpr auto up = static_cast<Output>(single ? 0x1p86 : 0x1p600);
  static constexpr Output down = 1 / up;

 private:
  TREEFOLD_INLINE static Accumulator square(Output part) {
    const bool small = magnitude(part) < least_medium;
    const bool large = magnitude(part) > greatest_medium;
    const Output scaled = multiply(part, small ? +up : (large ? +down : Output{1}));
    const Output squared = multiply(scaled, scaled);
    return {small ? squared : 0, small || large ? 0 : squared, large ? squared : 0};
  }
};

// log(sum(exp(x))), as the greatest element and the others' share beside it. Leaving the greatest's own 1 out
// of that sum keeps a tiny share from being rounded away.
template <class T>
struct LogSumExp {
  using Value = T;
  using Output = T;
  struct Accumulator {
    T greatest;
    T others;  // the sum of exp(x - greatest) over every other element
  };
  static constexpr bool associative = false;
  static constexpr bool costly = true;

  TREEFOLD_INLINE Accumulator enter(T value, std::int64_t /*position*/) const { return {value, 0}; }
  TREEFOLD_INLINE Accumulator operator()(Accumulator earlier, Accumulator later) const {
    const bool later_wins = is_greater(later.greatest, earlier.greatest) | is_nan(later.greatest);
    const T weight = exp_of_nonpositive(negate(magnitude(subtract(earlier.greatest, later.greatest))));
    const T share = multiply(add(T{1}, later_wins ? earlier.others : later.others), weight);
    return {later_wins ? later.greatest : earlier.greatest,
            add(later_wins ? later.others : earlier.others, share)};
  }
  // Adding +0 would lose the sign of a lone -0.
  TREEFOLD_INLINE T finish(Accumulator total) const {
    const T sum = add(total.greatest, log_of_one_plus(total.others));
    return canonical(bits_as<BitsOf<T>>(total.others) == 0 ? total.greatest : sum);
  }
  TREEFOLD_INLINE Accumulator neutral() const { return {-infinity<T>, 0}; }
};

template <class T>
struct Counted {
  T sum;
  std::int64_t count;
};

// A sum that knows how many of its terms were not skipped.
template <class T>
struct CountedSum {
  using Value = Counted<T>;
  using Accumulator = Counted<T>;
  using Output = T;
  static constexpr bool associative = false;
  static constexpr bool commutative = true;

  TREEFOLD_INLINE Accumulator enter(Value value, std::int64_t /*position*/) const { return value; }
  TREEFOLD_INLINE Accumulator operator()(Accumulator earlier, Accumulator later) const {
    return {add(earlier.sum, later.sum), earlier.count + later.count};
  }
  TREEFOLD_INLINE T finish(Accumulator total) const { return canonical(total.sum); }
  TREEFOLD_INLINE Accumulator neutral() const { return {Sum<T>{}.neutral(), 0}; }
};

// A variance's term.
struct SquaredDeviation {
  template <class T>
  TREEFOLD_INLINE T operator()(T value, T mean) const {
    const T deviation = subtract(value, mean);
    return multiply(deviation, deviation);
  }
  template <class T>
  TREEFOLD_INLINE T operator()(Complex<T> value, Complex<T> mean) const {
    return add((*this)(value.real, mean.real), (*this)(value.imag, mean.imag));
  }
};

// The terms of a mean and of a variance that skip NaNs.
struct CountUnlessNan {
  template <class T>
  TREEFOLD_INLINE Counted<T> operator()(T value) const {
    return is_nan(value) ? Counted<T>{} : Counted<T>{value, 1};
  }
  template <class T>
  TREEFOLD_INLINE Counted<RealOf<T>> operator()(T value, T mean) const {
    return is_nan(value) ? Counted<RealOf<T>>{} : Counted<RealOf<T>>{SquaredDeviation{}(value, mean), 1};
  }
};

// A dot product's term.
struct Multiply {
  template <class T>
  TREEFOLD_INLINE T operator()(T a, T b) const {
    return multiply(a, b);
  }
};

}  // namespace treefold::detail
