// y = alpha * x + beta * y, with factors that can stay on the device.
#pragma once

#include <concepts>
#include <optional>
#include <utility>

#include "treefold/core/scalar_or_array.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

// A number on the host, or an array of one on the executor's device. It may also be the `ratio` of two such,
// and negated, so that a solver never has to wait for its dot products.
class Factor {
 public:
  template <std::convertible_to<ScalarOrArray> T>
  Factor(T&& number)
      : numerator_(std::forward<T>(number)) {
  }  // NOLINT(bugprone-forwarding-reference-overload): no Factor converts

  Factor operator-() const {
    Factor opposite = *this;
    opposite.negated_ = !negated_;
    return opposite;
  }

  [[nodiscard]] const ScalarOrArray& numerator() const { return numerator_; }
  [[nodiscard]] const std::optional<ScalarOrArray>& denominator() const { return denominator_; }
  [[nodiscard]] bool negated() const { return negated_; }

 private:
  friend Factor ratio(const ScalarOrArray& numerator, const ScalarOrArray& denominator);

  ScalarOrArray numerator_;
  std::optional<ScalarOrArray> denominator_;
  bool negated_ = false;
};

// The denominator is real.
inline Factor ratio(const ScalarOrArray& numerator, const ScalarOrArray& denominator) {
  Factor quotient = numerator;
  quotient.denominator_ = denominator;
  return quotient;
}

namespace detail {
void axpby(const Executor& executor, const Factor& alpha, const AnyConstView& x, const Factor& beta,
           const AnyView& y);
}

// Of two vectors, each step rounded. The type of `y` picks the accumulator. If beta is 0, `y` is not read.
// `x` may be `y` itself.
template <Viewable X, Viewable Y>
void axpby(const Executor& executor, const Factor& alpha, X&& x, const Factor& beta, Y&& y) {
  detail::axpby(executor, alpha, treefold::view(x), beta, treefold::view(std::forward<Y>(y)));
}

}  // namespace treefold
