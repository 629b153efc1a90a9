// Arithmetic that no compiler flag can fuse or flush, and the one NaN that results carry.
// On the device that takes inline PTX: -ftz and --use_fast_math reach even the rounding intrinsics.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "treefold/core/dtype.hpp"

namespace treefold::detail {

// std::bit_cast is not callable from device code without extra nvcc flags.
template <class To, class From>
TREEFOLD_INLINE To bits_as(const From& value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(result)), __builtin_addressof(value), sizeof(To));
  return result;
}

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

// Hides from the host optimiser how a value was made, so that it cannot fuse a product into the next
// addition.
template <class T>
TREEFOLD_HOST_INLINE T rounded(T value) {
#ifdef TREEFOLD_HOST_CAN_FUSE
  if constexpr (is_one_of<T, float, double>) {
#if defined(__x86_64__)
    asm("" : "+x"(value));
    return value;
#elif defined(__aarch64__)
    asm("" : "+w"(value));
    return value;
#endif
  }
  asm("" : "+m"(value));
#endif
  return value;
}

template <class T>
TREEFOLD_INLINE T add(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("add.rn.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
    return a;
  } else if constexpr (std::is_same_v<T, double>) {
    return __dadd_rn(a, b);
  } else
#endif
    return a + b;
}

template <class T>
TREEFOLD_INLINE T multiply(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return a * b;
  } else {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, float>) {
      asm("mul.rn.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
      return a;
    } else {
      return __dmul_rn(a, b);
    }
#else
    return rounded(a * b);
#endif
  }
}

template <class T>
TREEFOLD_INLINE T negate(T value) {
  return bits_as<T>(bits_as<BitsOf<T>>(value) ^ (BitsOf<T>{1} << (8 * sizeof(T) - 1)));
}

template <class T>
TREEFOLD_INLINE T magnitude(T value) {
  return bits_as<T>(bits_as<BitsOf<T>>(value) << 1 >> 1);
}

template <class T>
TREEFOLD_INLINE T subtract(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("sub.rn.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
    return a;
  } else {
    return __dsub_rn(a, b);
  }
#else
  return a - b;
#endif
}

template <class T>
TREEFOLD_INLINE T divide(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("div.rn.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
    return a;
  } else {
    return __ddiv_rn(a, b);
  }
#else
  return a / b;
#endif
}

template <class T>
TREEFOLD_INLINE T square_root(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    asm("sqrt.rn.f32 %0, %0;" : "+f"(value));
    return value;
  } else {
    return __dsqrt_rn(value);
  }
#else
  return std::sqrt(value);
#endif
}

// `a > b`, which under -ftz would take any two subnormals as equal.
template <class T>
TREEFOLD_INLINE bool is_greater(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    unsigned greater;
    asm("{ .reg .pred p; setp.gt.f32 p, %1, %2; selp.u32 %0, 1, 0, p; }" : "=r"(greater) : "f"(a), "f"(b));
    return greater != 0;
  } else
#endif
    return a > b;
}

template <class T>
TREEFOLD_INLINE Complex<T> add(Complex<T> a, Complex<T> b) {
  return {add(a.real, b.real), add(a.imag, b.imag)};
}

template <class T>
TREEFOLD_INLINE Complex<T> multiply(Complex<T> a, Complex<T> b) {
  return {add(multiply(a.real, b.real), negate(multiply(a.imag, b.imag))),
          add(multiply(a.real, b.imag), multiply(a.imag, b.real))};
}

template <class T>
TREEFOLD_INLINE bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

template <class T>
TREEFOLD_INLINE bool is_nan(Complex<T> value) {
  return is_nan(value.real) || is_nan(value.imag);
}

template <class T>
inline constexpr T infinity = __builtin_inff();

// Devices disagree on the sign and payload of the NaNs they make, so every result gets this one.
template <class T>
TREEFOLD_INLINE T canonical(T value) {
  if constexpr (is_complex<T>) {
    return {canonical(value.real), canonical(value.imag)};
  } else if constexpr (std::is_floating_point_v<T>) {
    // Chosen as integers: an optimiser may treat any NaN as any other.
    constexpr auto quiet_nan = static_cast<BitsOf<T>>(sizeof(T) == 4 ? 0x7fc00000 : 0x7ff8000000000000);
    return bits_as<T>(is_nan(value) ? quiet_nan : bits_as<BitsOf<T>>(value));
  } else {
    return value;
  }
}

}  // namespace treefold::detail
