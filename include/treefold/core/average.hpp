// Turns a line's sum into a mean, a variance, a deviation or a count on its way out, so that they all use the
// sum's kernels.
#pragma once

#include <cstdint>

#include "treefold/core/access.hpp"
#include "treefold/core/statistics.hpp"

namespace treefold::detail {

enum class Averaging : std::uint8_t {
  none,
  quotient,
  root_of_quotient,
  divisor,  // alone, as an int64: the count
};

struct Average {
  Averaging how = Averaging::none;
  std::int64_t length = 0;  // of a line, for a sum that does not count its terms
  double ddof = 0;
};

template <class Task>
inline constexpr bool can_average = false;
template <template <class...> class Task, template <class> class Summing, class T, class Source>
inline constexpr bool can_average<Task<Summing<T>, Source, StoreAny<T>>> =
    can_be_nan<T> && is_one_of<Summing<T>, Sum<T>, CountedSum<T>>;

TREEFOLD_INLINE double averaged(double sum, const Average& average) {
  const double divisor = subtract(static_cast<double>(average.length), average.ddof);
  if (divisor <= 0) return __builtin_nan("");
  const double quotient = divide(sum, divisor);
  return average.how == Averaging::root_of_quotient ? square_root(quotient) : quotient;
}

// Out of line, since a kernel may write results in a dozen places.
template <class T>
TREEFOLD_OUTLINE void store_average(StoreAny<T> sink, std::int64_t offset, T sum, Average average) {
  if (average.how == Averaging::divisor) {
    static_cast<std::int64_t*>(sink.data)[offset] = average.length;
    return;
  }
  sink.visit([&]<class Stored>(const Store<T, Stored>& typed) {
    if constexpr (is_complex<T>) {
      const Complex<double> exact = convert<Complex<double>>(sum);
      typed.data[offset] = canonical(
          convert<Stored>(Complex<double>{averaged(exact.real, average), averaged(exact.imag, average)}));
    } else {
      typed.data[offset] = canonical(convert<Stored>(averaged(convert<double>(sum), average)));
    }
  });
}

template <class T>
TREEFOLD_INLINE void store_average(StoreAny<T> sink, std::int64_t offset, Counted<T> total, Average average) {
  average.length = total.count;
  store_average(sink, offset, total.sum, average);
}

}  // namespace treefold::detail
