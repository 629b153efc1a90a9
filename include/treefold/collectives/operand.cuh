// How a collective takes its caller's operator and values.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/custom.hpp"
#include "treefold/cuda/instructions.cuh"

namespace treefold::detail::gpu {

// Stands in for an operator that has been refused, so that its message is the only one.
struct Refused {
  template <class T>
  TREEFOLD_DEVICE T operator()(const T& earlier, const T& /*later*/) const {
    return earlier;
  }
};

// A user's operator on T, or a built-in one that does not take T.
template <class T, class Function>
struct Collective {
#ifdef __NVCC__
  static constexpr bool callable = std::is_invocable_r_v<T, const Function&, const T&, const T&>;
#else  // clang hides device functions from the standard traits
  static constexpr bool callable = !is_op_tag<Function>;
#endif
  static_assert(can_be_held<T>, "treefold: the type must be trivially copyable");
  static_assert(!is_op_tag<Function> || Element<T>,
                "treefold: a built-in operator takes only numbers; pass your own for this type");
  static_assert(
      !is_op_tag<Function> || !Element<T>,
      "treefold: a collective takes sum, prod, min and max, logsumexp of floats, and any and all of bool");
  static_assert(is_op_tag<Function> || callable,
                "treefold: the operator must be callable as `T operator()(T earlier, T later) const`");
  using Operator = CustomOperator<OnDevice, T, std::conditional_t<callable, Function, Refused>>;
  using Accumulator = Held<T>;
  static constexpr bool has_identity = HasIdentity<Function, T>;

  Operator op;

  TREEFOLD_DEVICE explicit Collective(const Function& function)
    requires callable
      : op{function} {}
  TREEFOLD_DEVICE explicit Collective(const Function& /*function*/) {}
  [[nodiscard]] TREEFOLD_DEVICE Accumulator enter(const T& value) const {
    return sealed(detail::hold(value));
  }
  [[nodiscard]] TREEFOLD_DEVICE T finish(const Accumulator& total) const { return unhold<T>(total); }
  [[nodiscard]] TREEFOLD_DEVICE Accumulator identity() const {
    static_assert(has_identity || !callable,
                  "treefold: an exclusive scan needs an initial value, or an operator with identity()");
    if constexpr (has_identity) return detail::hold<T>(op.function.identity());
    return {};
  }
};

template <Op op, class T>
inline constexpr bool keeps_type = gives(op, dtype_of<T>, dtype_of<T>) && has_scan(op);
template <Op op, class T>
inline constexpr Op lowered_op = lowered(op, dtype_of<T>);
template <Op op, class T>
inline constexpr Family family_on = family_of(lowered_op<op, T>);
template <Op op, class T>
using WorkingType = TypeOf<working_dtype(op, dtype_of<T>, dtype_of<T>)>;

// A built-in operator, from T to T.
template <Element T, Op which>
  requires keeps_type<which, T>
struct Collective<T, OpTag<which>> {
  using Value = WorkingType<which, T>;
  using Operator = decltype(make_operator<family_on<which, T>, Value>(which, false));
  using Accumulator = typename Operator::Accumulator;
  static constexpr bool has_identity = true;

  Operator op = make_operator<family_on<which, T>, Value>(lowered_op<which, T>,
                                                          std::is_integral_v<T>&& std::is_signed_v<T>);

  TREEFOLD_DEVICE explicit Collective(OpTag<which> /*tag*/) {}
  [[nodiscard]] TREEFOLD_DEVICE Accumulator enter(const T& value) const {
    return op.enter(convert<Value>(bits_as<Native<T>>(value)), 0);
  }
  [[nodiscard]] TREEFOLD_DEVICE T finish(const Accumulator& total) const {
    return unhold<T>(bits_as<Held<T>>(convert<Native<T>>(op.finish(total))));
  }
  [[nodiscard]] TREEFOLD_DEVICE Accumulator identity() const {
    return op.enter(identity_of<Value, Native<T>>(lowered_op<which, T>), 0);
  }
};

// Keeps an operator from being taken for a mask or a count.
template <class Operator>
concept NotANumber = !std::is_arithmetic_v<Operator>;

// From sm_80 on, one instruction reduces 32-bit integers, which serves the keys of min and max too.
template <class Operator>
inline constexpr bool reduces_in_one_instruction =
#if __CUDA_ARCH__ >= 800
    is_one_of<Operator, Sum<std::uint32_t>, Extremum<std::uint32_t>, Extremum<float>, Truth>;
#else
    false;
#endif

template <class Operator>
TREEFOLD_DEVICE std::uint32_t reduce_in_one_instruction([[maybe_unused]] unsigned mask, std::uint32_t value) {
#if __CUDA_ARCH__ >= 800
  value = std::is_same_v<Operator, Sum<std::uint32_t>> ? __reduce_add_sync(mask, value)
                                                       : __reduce_max_sync(mask, value);
#endif
  return value;
}

}  // namespace treefold::detail::gpu
