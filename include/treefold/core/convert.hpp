// Conversions between element types, with the same bits on the host and the device.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/arithmetic.hpp"
#include "treefold/core/dtype.hpp"

namespace treefold {

// Exact.
TREEFOLD_HOST_DEVICE inline float to_float(Float16 value) {
#ifdef __CUDA_ARCH__
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
  return result;
#else
  const std::uint32_t sign = (value.bits & 0x8000U) << 16;
  const std::uint32_t magnitude = value.bits & 0x7fffU;
  std::uint32_t bits = (magnitude << 13) + (112U << 23);  // the exponent biases differ by 112
  if (magnitude >= 0x7c00) bits |= 0x7f800000;
  if (magnitude < 0x400) bits = detail::bits_as<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return detail::bits_as<float>(sign | bits);
#endif
}

// Exact.
TREEFOLD_HOST_DEVICE inline float to_float(BFloat16 value) {
  return detail::bits_as<float>(static_cast<std::uint32_t>(value.bits) << 16);
}

namespace detail {

// `bits / 2^shift`, rounded to nearest with ties to even.
TREEFOLD_INLINE std::uint32_t shift_rounding(std::uint32_t bits, std::uint32_t shift) {
  return (bits + (1U << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift;
}

}  // namespace detail

// Rounds to nearest, ties to even. Any NaN becomes the positive quiet one.
TREEFOLD_HOST_DEVICE inline Float16 to_float16(float value) {
#ifdef __CUDA_ARCH__
  Float16 result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(value));
  return detail::is_nan(value) ? Float16{0x7e00} : result;
#else
  const auto bits = detail::bits_as<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude > 0x7f800000) return {0x7e00};
  const std::uint32_t exponent = magnitude >> 23;
  std::uint32_t half = 0;
  if (exponent >= 143) {
    half = 0x7c00;
  } else if (exponent >= 113) {
    half = detail::shift_rounding(magnitude - (112U << 23), 13);
  } else if (exponent >= 102) {
    half = detail::shift_rounding((magnitude & 0x7fffff) | 0x800000, 126 - exponent);
  }
  return {static_cast<std::uint16_t>(((bits >> 16) & 0x8000) | half)};
#endif
}

// Rounds to nearest, ties to even. Any NaN becomes the positive quiet one.
TREEFOLD_HOST_DEVICE inline BFloat16 to_bfloat16(float value) {
  const std::uint32_t half = detail::shift_rounding(detail::bits_as<std::uint32_t>(value), 16);
  return {static_cast<std::uint16_t>(detail::is_nan(value) ? 0x7fc0 : half)};
}

namespace detail {

// Whether `convert` goes from one type to the other. It is wider than the pairs that calls accept, since
// results also pass through it on their way out of a wider accumulator.
template <class From, class To>
inline constexpr bool convertible =
    std::is_same_v<To, bool> || category(dtype_of<From>) <= category(dtype_of<To>);

// Rounds an inexact value to its odd neighbour, so that rounding that to 16 bits is as good as rounding once.
TREEFOLD_INLINE float to_odd_float(double value);

// Integers wrap, floats round to nearest, and anything but zero is true.
template <class To, class From>
TREEFOLD_INLINE To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_half<From>) {
    return convert<To>(to_float(value));
  } else if constexpr (is_complex<From> && std::is_same_v<To, bool>) {
    return convert<bool>(value.real) || convert<bool>(value.imag);
  } else if constexpr (is_complex<From>) {
    return {convert<typename To::Part>(value.real), convert<typename To::Part>(value.imag)};
  } else if constexpr (is_complex<To>) {
    return {convert<typename To::Part>(value), 0};
  } else if constexpr (is_half<To> && std::is_same_v<From, double>) {
    return convert<To>(to_odd_float(value));
  } else if constexpr (std::is_same_v<To, Float16>) {
    return to_float16(convert<float>(value));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    return to_bfloat16(convert<float>(value));
  } else if constexpr (std::is_same_v<To, bool> && std::is_floating_point_v<From>) {
    return (bits_as<BitsOf<From>>(value) << 1) != 0;  // a comparison could flush a subnormal
#ifdef __CUDA_ARCH__
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, double>) {
    double result;
    asm("cvt.f64.f32 %0, %1;" : "=d"(result) : "f"(value));
    return result;
  } else if constexpr (std::is_same_v<From, double> && std::is_same_v<To, float>) {
    float result;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(result) : "d"(value));
    return result;
#endif
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): sign extension is meant
  }
}

TREEFOLD_INLINE float to_odd_float(double value) {
  const auto nearest = convert<float>(value);
  const auto back = convert<double>(nearest);
  const auto bits = bits_as<std::uint32_t>(nearest);
  if (back == value || is_nan(value) || bits % 2 != 0) return nearest;
  return bits_as<float>(magnitude(back) > magnitude(value) ? bits - 1 : bits + 1);
}

// Reads one element. A bool is read as a byte, since files and other libraries store more than 0 and 1.
template <class T>
TREEFOLD_INLINE T read(const T* element) {
  if constexpr (std::is_same_v<T, bool>) {
    return *reinterpret_cast<const unsigned char*>(element) != 0;
  } else {
    return *element;
  }
}

}  // namespace detail
}  // namespace treefold
