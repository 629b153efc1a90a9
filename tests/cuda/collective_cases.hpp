// The operators that the collectives are tested with, each beside a plain statement of it for the host.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "support/hash_operator.hpp"
#include "support/order.hpp"
#include "support/user_types.hpp"
#include "treefold/core/op.hpp"

namespace treefold::test {

// Shows the exact tree. An argument that is neither an input nor a result stops the kernel.
struct HashCase {
  using T = std::uint64_t;
  struct Operator {
    [[nodiscard]] __device__ T identity() const { return Hash::of_nothing; }
    __device__ T operator()(T earlier, T later) const {
      if (Hash::seal(earlier) != earlier || Hash::seal(later) != later) __trap();
      return Hash::combine(earlier, later);
    }
  };
  static T value(Random& random) { return Hash::seal(random.bits()); }
  static T combine(T a, T b) { return Hash::combine(a, b); }
  static T identity() { return Hash::of_nothing; }
};

// With a few subnormals, zeros and infinities. Two of those can make a NaN.
struct FloatSumCase {
  using T = float;
  using Operator = OpTag<Op::sum>;
  static T value(Random& random) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    if (random.chance(0.002)) return random.pick(std::array{infinity, -infinity});
    return random.chance(0.2) ? random.pick(std::array{-0.0F, 3e-42F}) : random_value<float>(random);
  }
  static T combine(T a, T b) { return std::isnan(a + b) ? std::numeric_limits<float>::quiet_NaN() : a + b; }
  static T identity() { return 0; }
};

struct IntegerSumCase {
  using T = std::int32_t;
  using Operator = OpTag<Op::sum>;
  static T value(Random& random) { return random_value<T>(random); }
  static T combine(T a, T b) { return static_cast<T>(std::int64_t{a} + b); }
  static T identity() { return 0; }
};

template <class Number>
struct MinimumCase {
  using T = Number;
  using Operator = OpTag<Op::min>;
  static T value(Random& random) { return random_value<T>(random); }
  static T combine(T a, T b) { return std::min(a, b); }
  static T identity() {
    return std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
  }
};

struct PixelCase {
  using T = Pixel;
  struct Operator : Blend {
    [[nodiscard]] __device__ T identity() const { return {{1, 2, 3}}; }
  };
  static T value(Random& random) { return random_value<T>(random); }
  static T combine(T a, T b) { return Blend{}(a, b); }
  static T identity() { return {{1, 2, 3}}; }
};

struct MatrixCase {
  using T = Matrix<2>;
  using Operator = MatrixProduct<2>;
  static T value(Random& random) { return random_value<T>(random); }
  static T combine(const T& a, const T& b) { return Operator{}(a, b); }
  static T identity() { return T(1); }
};

// What each collective gives for one element.
template <class T>
struct Outcome {
  T total;
  T inclusive;
  T exclusive;
  T from_initial;
};

template <class Case, class T = typename Case::T>
std::vector<Outcome<T>> outcomes_of(std::vector<T> line, const T& initial) {
  tree_scan(line.data(), std::ssize(line), Case::combine);
  std::vector<Outcome<T>> outcomes;
  outcomes.reserve(line.size());
  for (std::size_t i = 0; i < line.size(); ++i) {
    outcomes.push_back({line.back(), line[i], i == 0 ? Case::identity() : line[i - 1],
                        i == 0 ? initial : Case::combine(initial, line[i - 1])});
  }
  return outcomes;
}

template <class Case>
std::vector<typename Case::T> values_for(Random& random, std::size_t count) {
  std::vector<typename Case::T> values;
  values.reserve(count);
  while (values.size() < count) values.push_back(Case::value(random));
  return values;
}

}  // namespace treefold::test
