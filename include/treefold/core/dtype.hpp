// Element types, as C++ types and as run-time tags.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "treefold/core/config.hpp"

// CUDA's own half types are accepted wherever ours are, without including their headers.
struct __half;         // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier)

namespace treefold {

enum class DType : std::uint8_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  complex64,
  complex128,
};

// Storage for the two 16-bit formats. `to_float`, `to_float16` and `to_bfloat16` convert.
struct Float16 {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};

// NumPy's name for the type: "bool", "int8", ... "complex128".
std::string_view name(DType type);
// Takes NumPy's names and the short ones: "i8", "u16", "f32", "bf16", "c64".
std::optional<DType> parse_dtype(std::string_view text);

namespace detail {

// Laid out as std::complex, but usable in device code.
template <class T>
struct Complex {
  using Part = T;
  T real;
  T imag;
};

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<Complex<T>> = true;
template <class T>
inline constexpr bool is_half = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

template <class T>
inline constexpr bool can_be_nan = std::is_floating_point_v<T> || is_half<T> || is_complex<T>;

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

template <class T>
constexpr std::optional<DType> find_dtype() {
  using enum DType;
  if constexpr (std::is_same_v<T, bool>) {
    return boolean;
  } else if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) == 1) return std::is_signed_v<T> ? int8 : uint8;
    if (sizeof(T) == 2) return std::is_signed_v<T> ? int16 : uint16;
    if (sizeof(T) == 4) return std::is_signed_v<T> ? int32 : uint32;
    if (sizeof(T) == 8) return std::is_signed_v<T> ? int64 : uint64;
  }
  if (is_one_of<T, Float16, __half>) return float16;
  if (is_one_of<T, BFloat16, __nv_bfloat16>) return bfloat16;
  if (is_one_of<T, float>) return float32;
  if (is_one_of<T, double>) return float64;
  if (is_one_of<T, std::complex<float>, Complex<float>>) return complex64;
  if (is_one_of<T, std::complex<double>, Complex<double>>) return complex128;
  return std::nullopt;
}

template <class T>
struct Tag {
  using Type = T;
};

template <class T>
struct PartOf : Tag<T> {};
template <class T>
struct PartOf<Complex<T>> : Tag<T> {};
// The type of each half of a complex number, and any other type itself.
template <class T>
using RealOf = typename PartOf<T>::Type;

// Calls `visitor(Tag<T>{})` with the type that `type` stands for.
TREEFOLD_EITHER_SIDE
template <class Visitor>
TREEFOLD_INLINE constexpr decltype(auto) visit_dtype(DType type, Visitor&& visitor) {
  switch (type) {
    case DType::boolean: return visitor(Tag<bool>{});
    case DType::int8: return visitor(Tag<std::int8_t>{});
    case DType::int16: return visitor(Tag<std::int16_t>{});
    case DType::int32: return visitor(Tag<std::int32_t>{});
    case DType::int64: return visitor(Tag<std::int64_t>{});
    case DType::uint8: return visitor(Tag<std::uint8_t>{});
    case DType::uint16: return visitor(Tag<std::uint16_t>{});
    case DType::uint32: return visitor(Tag<std::uint32_t>{});
    case DType::uint64: return visitor(Tag<std::uint64_t>{});
    case DType::float16: return visitor(Tag<Float16>{});
    case DType::bfloat16: return visitor(Tag<BFloat16>{});
    case DType::float32: return visitor(Tag<float>{});
    case DType::float64: return visitor(Tag<double>{});
    case DType::complex64: return visitor(Tag<Complex<float>>{});
    case DType::complex128: break;
  }
  return visitor(Tag<Complex<double>>{});
}

// In the order in which values widen.
enum class Category : std::uint8_t { boolean, integer, real, complex };

constexpr Category category(DType type) {
  if (type == DType::boolean) return Category::boolean;
  if (type <= DType::uint64) return Category::integer;
  return type <= DType::float64 ? Category::real : Category::complex;
}

constexpr bool is_signed_integer(DType type) { return type >= DType::int8 && type <= DType::int64; }

constexpr DType real_part(DType type) {
  if (type == DType::complex64) return DType::float32;
  return type == DType::complex128 ? DType::float64 : type;
}

// The type of each DType, in its order.
using EveryType = std::tuple<bool, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                             std::uint16_t, std::uint32_t, std::uint64_t, Float16, BFloat16, float, double,
                             Complex<float>, Complex<double>>;
template <DType type>
using TypeOf = std::tuple_element_t<static_cast<std::size_t>(type), EveryType>;

}  // namespace detail

// A type that the built-in operators take.
template <class T>
concept Element = detail::find_dtype<std::remove_cv_t<T>>().has_value();

template <Element T>
inline constexpr DType dtype_of = *detail::find_dtype<std::remove_cv_t<T>>();

// Bytes per element.
constexpr std::size_t size_of(DType type) {
  return detail::visit_dtype(type, []<class T>(detail::Tag<T>) { return sizeof(T); });
}

namespace detail {

// Whether results of type `to` may be asked of elements of type `from`.
constexpr bool widens(DType from, DType to) {
  if (from == to) return true;
  if (category(from) > category(to)) return false;
  if (category(from) == Category::real && category(to) == Category::complex)
    return 2 * size_of(from) <= size_of(to);
  if (category(from) < category(to)) return true;
  return size_of(from) < size_of(to) && (is_signed_integer(to) || !is_signed_integer(from));
}

// The library's own name for an element type: Float16 for __half, Complex for std::complex.
template <Element T>
using Native = TypeOf<dtype_of<T>>;

}  // namespace detail

}  // namespace treefold
