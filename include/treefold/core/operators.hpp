// The arithmetic of the built-in operators, shared by every back end. An operator has
//   Value, Accumulator, Output     the types going in, in the tree, and coming out
//   enter(value, position)         makes an accumulator of the element at `position` in its line
//   operator()(earlier, later)     combines two
//   finish(accumulator)            makes the result
//   neutral()                      padding: as the later operand it changes no bit of a result
//   associative                    true if every bracketing gives the same bits, so any route will do; the
//                                  neutral element must then work on either side
// and, if it likes,
//   commutative                    true if the operands may change places
//   costly                         true if combining is so much code that a GPU should not unroll a scan
//   open(value, per_line)          changes the first element of each line of a scan
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/arithmetic.hpp"

namespace treefold::detail {

template <class Operator>
concept Commutative = requires { requires Operator::commutative; };

template <class Operator>
concept Costly = requires { requires Operator::costly; };

template <class Operator>
concept HasNeutral = requires(const Operator& op) { op.neutral(); };

template <class Operator>
concept OpensLines = requires { &Operator::open; };

// T is an unsigned integer (which serves signed ones too), a float or a Complex.
template <class T>
struct Sum {
  using Value = T;
  using Accumulator = T;
  using Output = T;
  static constexpr bool associative = std::is_integral_v<T>;
  static constexpr bool commutative = true;

  TREEFOLD_INLINE T enter(T value, std::int64_t /*position*/) const { return value; }
  TREEFOLD_INLINE T operator()(T earlier, T later) const { return add(earlier, later); }
  TREEFOLD_INLINE T finish(T total) const { return canonical(total); }
  // Negative zero, because -0 + +0 would lose the sign.
  TREEFOLD_INLINE T neutral() const {
    if constexpr (is_complex<T>) {
      return {-0.0F, -0.0F};
    } else if constexpr (associative) {
      return 0;
    } else {
      return -0.0F;
    }
  }
};

template <class T>
struct Product {
  using Value = T;
  using Accumulator = T;
  using Output = T;
  static constexpr bool associative = std::is_integral_v<T>;
  static constexpr bool commutative = true;

  TREEFOLD_INLINE T enter(T value, std::int64_t /*position*/) const { return value; }
  TREEFOLD_INLINE T operator()(T earlier, T later) const { return multiply(earlier, later); }
  TREEFOLD_INLINE T finish(T total) const { return canonical(total); }
  // No complex number will do: times 1 + 0i, an infinite part makes a NaN of the other.
  TREEFOLD_INLINE T neutral() const
    requires(!is_complex<T>)
  {
    return 1;
  }
};

template <class T>
struct Perhaps {
  T value;
  std::uint32_t present;
};

// Gives a neutral element to an operator that has none. The operator never sees the padding.
template <class Inner>
struct WithNeutral {
  using Value = typename Inner::Value;
  using Output = typename Inner::Output;
  using Accumulator = Perhaps<typename Inner::Accumulator>;
  static constexpr bool associative = Inner::associative;

  Inner inner;

  TREEFOLD_INLINE Accumulator enter(Value value, std::int64_t position) const {
    return {inner.enter(value, position), 1};
  }
  TREEFOLD_INLINE Accumulator operator()(Accumulator earlier, Accumulator later) const {
    if (later.present == 0) return earlier;
    if (associative && earlier.present == 0) return later;
    return {inner(earlier.value, later.value), 1};
  }
  TREEFOLD_INLINE Output finish(Accumulator total) const { return inner.finish(total.value); }
  TREEFOLD_INLINE Accumulator neutral() const { return {}; }
};

enum class Extreme : std::uint8_t { least, greatest };

// min and max as one operator: each value becomes an unsigned key that is greatest for the winner.
// T is float, double, or an unsigned integer that may hold signed ones.
template <class T>
struct Extremum {
  using Value = T;
  using Accumulator = BitsOf<T>;
  using Output = T;
  using Key = Accumulator;
  static constexpr bool associative = true;
  static constexpr bool commutative = true;
  static constexpr Key top_bit = Key{1} << (8 * sizeof(Key) - 1);

  Key flip;     // reverses the order for min, and moves negative integers below the others
  Key nan_key;  // the greatest, or to skip NaNs one that cannot win

  TREEFOLD_INLINE static constexpr Extremum make(Extreme extreme, bool signed_integers) {
    return {(extreme == Extreme::least ? ~Key{0} : Key{0}) ^ (signed_integers ? top_bit : Key{0}), ~Key{0}};
  }

  TREEFOLD_INLINE Key enter(T value, std::int64_t /*position*/) const {
    if constexpr (std::is_integral_v<T>) {
      return value ^ flip;
    } else {
      const auto bits = bits_as<Key>(value);
      return is_nan(value) ? nan_key : bits ^ (sign_mask(bits) | top_bit) ^ flip;
    }
  }
  TREEFOLD_INLINE Key operator()(Key earlier, Key later) const { return later > earlier ? later : earlier; }
  TREEFOLD_INLINE T finish(Key key) const {
    key ^= flip;
    if constexpr (std::is_integral_v<T>) {
      return key;
    } else {
      return canonical(bits_as<T>(key ^ (sign_mask(~key) | top_bit)));
    }
  }
  TREEFOLD_INLINE Key neutral() const { return 0; }

 private:
  TREEFOLD_INLINE static Key sign_mask(Key bits) {
    return static_cast<Key>(static_cast<std::make_signed_t<Key>>(bits) >> (8 * sizeof(Key) - 1));
  }
};

// argmin and argmax. An initial value enters at position -1.
template <class T>
struct ArgExtremum {
  using Value = T;
  using Output = std::int64_t;
  struct Accumulator {
    BitsOf<T> key;
    std::int64_t position;
  };
  static constexpr bool associative = true;

  Extremum<T> extremum;

  TREEFOLD_INLINE Accumulator enter(T value, std::int64_t position) const {
    return {extremum.enter(value, position), position};
  }
  // Ties go by position, not by side, so that padding loses even to the lowest key.
  TREEFOLD_INLINE Accumulator operator()(Accumulator earlier, Accumulator later) const {
    const bool later_wins =
        later.key > earlier.key || (later.key == earlier.key && later.position < earlier.position);
    return later_wins ? later : earlier;
  }
  // No float has the key 0 but a skipped NaN.
  TREEFOLD_INLINE std::int64_t finish(Accumulator best) const {
    return std::is_floating_point_v<T> && best.key == 0 ? -1 : best.position;
  }
  TREEFOLD_INLINE Accumulator neutral() const { return {0, INT64_MAX}; }
};

// any, and with `flip` set, all: no element is false.
struct Truth {
  using Value = bool;
  using Accumulator = std::uint32_t;
  using Output = bool;
  static constexpr bool associative = true;
  static constexpr bool commutative = true;

  std::uint32_t flip;

  TREEFOLD_INLINE Accumulator enter(bool value, std::int64_t /*position*/) const {
    return static_cast<Accumulator>(value) ^ flip;
  }
  TREEFOLD_INLINE Accumulator operator()(Accumulator earlier, Accumulator later) const {
    return earlier | later;
  }
  TREEFOLD_INLINE bool finish(Accumulator total) const { return total != flip; }
  TREEFOLD_INLINE Accumulator neutral() const { return 0; }
};

}  // namespace treefold::detail
