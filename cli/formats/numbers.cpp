#include "formats/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>

namespace treefold::cli {
namespace {

template <class T>
T element_at(const void* element) {
  T value{};
  std::memcpy(static_cast<void*>(&value), element, sizeof(T));
  return value;
}

template <class T, class... Format>
void append(std::string& text, T value, Format... format) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), value, format...).ptr);
}

template <class T, class... Format>
std::string text_of(T value, Format... format) {
  std::string text;
  append(text, value, format...);
  return text;
}

template <class T>
void append_complex(std::string& text, std::complex<T> value) {
  append(text, value.real());
  if (!std::signbit(value.imag())) text += '+';
  append(text, value.imag());
  text += 'j';
}

double round_to_digits(double value, int digits) {
  return parse_as<double>(text_of(value, std::chars_format::scientific, digits - 1)).value_or(value);
}

// The standard library has no shortest form for 16-bit floats, so this tries ever more digits.
template <class Half>
std::string shortest_text(Half half, Half (*narrow)(float)) {
  const float value = to_float(half);
  std::string exact = text_of(value);
  if (!std::isfinite(value)) return exact;
  // The numbers that round to a power of two reach further above it than below, so the decimal nearest to
  // the middle of their range can fit where the one nearest to the value does not.
  const double gap_above = double{to_float(Half{static_cast<std::uint16_t>(half.bits + 1)})} - value;
  const double middle = value + gap_above / 8;
  for (int digits = 1; digits <= 5; ++digits) {
    for (const double centre : {double{value}, middle}) {
      const double decimal = round_to_digits(centre, digits);
      if (narrow(static_cast<float>(decimal)).bits != half.bits) continue;
      // 8190 would read back as 8192, but is no shorter.
      std::string rounded = text_of(decimal);
      return rounded.size() < exact.size() ? rounded : exact;
    }
  }
  return exact;
}

// As Python writes them: 2j, 1-2j, (1e-3+2j).
std::optional<Scalar> parse_complex(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j')) return std::nullopt;
  text.remove_suffix(1);
  if (const auto imaginary = parse_as<double>(text)) return std::complex(0.0, *imaginary);
  for (std::size_t sign = 1; sign < text.size(); ++sign) {
    if (text[sign] != '+' && text[sign] != '-') continue;
    const auto real = parse_as<double>(text.substr(0, sign));
    const auto imaginary = parse_as<double>(text.substr(sign));
    if (real && imaginary) return std::complex(*real, *imaginary);
  }
  return std::nullopt;
}

}  // namespace

void append_number(std::string& text, DType type, const void* element) {
  switch (type) {
    case DType::boolean: text += element_at<std::uint8_t>(element) != 0 ? "true" : "false"; return;
    case DType::int8: return append(text, element_at<std::int8_t>(element));
    case DType::int16: return append(text, element_at<std::int16_t>(element));
    case DType::int32: return append(text, element_at<std::int32_t>(element));
    case DType::int64: return append(text, element_at<std::int64_t>(element));
    case DType::uint8: return append(text, element_at<std::uint8_t>(element));
    case DType::uint16: return append(text, element_at<std::uint16_t>(element));
    case DType::uint32: return append(text, element_at<std::uint32_t>(element));
    case DType::uint64: return append(text, element_at<std::uint64_t>(element));
    case DType::float16: text += shortest_text(element_at<Float16>(element), to_float16); return;
    case DType::bfloat16: text += shortest_text(element_at<BFloat16>(element), to_bfloat16); return;
    case DType::float32: return append(text, element_at<float>(element));
    case DType::float64: return append(text, element_at<double>(element));
    case DType::complex64: return append_complex(text, element_at<std::complex<float>>(element));
    case DType::complex128: return append_complex(text, element_at<std::complex<double>>(element));
  }
}

// Not in the header: the linker would pick the copy from arguments.cpp, which is not optimised.
template <class T>
std::optional<T> parse_as(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return value;
}

template std::optional<int> parse_as(std::string_view);
template std::optional<std::int64_t> parse_as(std::string_view);
template std::optional<std::uint64_t> parse_as(std::string_view);
template std::optional<double> parse_as(std::string_view);

std::optional<Scalar> parse_number(std::string_view text, DType type) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  const bool for_integer = type <= DType::uint64;
  if (for_integer) {
    if (const auto integer = parse_as<std::int64_t>(text)) return *integer;
    if (const auto integer = parse_as<std::uint64_t>(text)) return *integer;
  }
  const auto real = parse_as<double>(text);
  if (!real) return parse_complex(text);
  // From here on a double skips integers, so it may not be the one that was typed.
  if (for_integer && std::abs(*real) >= 0x1p53) return std::nullopt;
  return *real;
}

}  // namespace treefold::cli
