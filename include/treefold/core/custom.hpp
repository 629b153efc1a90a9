// Fits users' types, operators and functions to the kernels.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/builtin.hpp"
#include "treefold/core/convert.hpp"
#include "treefold/core/held.hpp"

namespace treefold::detail {

// The same value, with its making hidden. A compiler that inlines two of a user's functions side by side
// would otherwise fuse one's product into the other's sum, in some places of the tree and not in others.
template <class T>
TREEFOLD_INLINE T sealed(T value) {
  if constexpr (std::is_integral_v<T> || alignof(T) < 2) {
    return value;
  } else {
#ifdef __CUDA_ARCH__
    // ptxas sees through an empty asm, but does not know that no lane is both below and above this one.
    unsigned below;
    unsigned above;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    asm("mov.u32 %0, %%lanemask_gt;" : "=r"(above));
    auto raw = bits_as<Raw<T>>(value);
#pragma unroll
    for (auto& unit : raw.unit) unit ^= below & above;
    return bits_as<T>(raw);
#else
    return rounded(value);
#endif
  }
}

// All of a user's code is called through one of these. nvcc refuses a host function in the second. It lets a
// device function through in the first, so custom/misfits.hpp looks for that.
struct OnHost {
  template <class Result, class Function, class... Arguments>
  TREEFOLD_HOST_INLINE static Result call(const Function& function, const Arguments&... arguments) {
    return static_cast<Result>(function(arguments...));
  }
};

#ifdef __CUDACC__
struct OnDevice {
  template <class Result, class Function, class... Arguments>
  __device__ __forceinline__ static Result call(const Function& function, const Arguments&... arguments) {
    return static_cast<Result>(function(arguments...));
  }
};
#endif

template <class Function>
concept DeclaresAssociative = requires { requires Function::associative; };

template <class Function, class T>
concept HasIdentity = requires(const Function& function) {
  { function.identity() } -> std::convertible_to<T>;
};

// A user's operator on T. It has no neutral element: even an identity is not used as padding.
template <class Side, class T, class Function>
struct CustomOperator {
  using Value = Held<T>;
  using Accumulator = Held<T>;
  using Output = Held<T>;
  static constexpr bool associative = DeclaresAssociative<Function>;

  Function function;

  TREEFOLD_INLINE Accumulator enter(const Value& value, std::int64_t /*position*/) const { return value; }
  TREEFOLD_EITHER_SIDE
  TREEFOLD_INLINE Accumulator operator()(const Accumulator& earlier, const Accumulator& later) const {
    return sealed(detail::hold(Side::template call<T>(function, unhold<T>(earlier), unhold<T>(later))));
  }
  TREEFOLD_INLINE Output finish(const Accumulator& total) const { return total; }
};

// A user's function of `Inputs`, whose result is held as a T.
template <class Side, class T, class Function, class... Inputs>
struct CustomFunction {
  Function function;

  TREEFOLD_EITHER_SIDE
  TREEFOLD_INLINE Held<T> operator()(const Held<Inputs>&... inputs) const {
    return detail::hold(Side::template call<T>(function, unhold<Inputs>(inputs)...));
  }
};

struct Unchanged {
  template <class T>
  TREEFOLD_INLINE const T& operator()(const T& value) const {
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
};

// Feeds a user's operator. A built-in one needs no seal, since its own additions cannot be fused.
template <class Function>
struct ThenSeal {
  Function function;

  template <class... Inputs>
  TREEFOLD_INLINE auto operator()(const Inputs&... inputs) const {
    return sealed(function(inputs...));
  }
};

// A held element of type T as a built-in operator's Value.
template <class Value, Element T>
TREEFOLD_INLINE Value to_working(const Held<T>& held) {
  return convert<Value>(detail::bits_as<Native<T>>(unhold<T>(held)));
}

// Feeds a built-in operator with a function that gives held elements of type T.
template <class Value, class T, class Function>
struct ThenConvert {
  Function function;

  template <class... Inputs>
  TREEFOLD_INLINE Value operator()(const Inputs&... inputs) const {
    return to_working<Value, T>(function(inputs...));
  }
};

}  // namespace treefold::detail
