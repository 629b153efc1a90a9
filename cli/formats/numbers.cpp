#include "formats/numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>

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

std::optional<Scalar> parse_complex(std::string_view text) {
  const auto parts = split_complex(text);
  if (!parts) return std::nullopt;
  const auto real = parse_as<double>(parts->real);
  const auto imaginary = parse_as<double>(parts->imaginary);
  if (!real || !imaginary) return std::nullopt;
  return std::complex(*real, *imaginary);
}

// strtod takes what from_chars refuses: numbers that round to zero or to infinity, and a rounding mode.
std::optional<double> parse_with_strtod(std::string text, int rounding) {
  std::ranges::replace_if(text, [](char letter) { return letter == 'd' || letter == 'D'; }, 'e');
  char* end = nullptr;
  const int usual = std::fegetround();
  std::fesetround(rounding);
  const double value = std::strtod(text.c_str(), &end);
  std::fesetround(usual);
  return !text.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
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

std::optional<double> parse_real(std::string_view text) {
  if (const auto number = parse_as<double>(text)) return number;
  if (text.find_first_not_of("0123456789+-.eEdD") != text.npos) return std::nullopt;
  return parse_with_strtod(std::string(text), FE_TONEAREST);
}

double parse_rounding_to_odd(std::string_view text) {
  const double below = parse_with_strtod(std::string(text), FE_DOWNWARD).value_or(0);
  if (std::bit_cast<std::uint64_t>(below) % 2 != 0) return below;
  return parse_with_strtod(std::string(text), FE_UPWARD).value_or(0);
}

bool is_tie(double real, DType narrow) {
  const auto bits = std::bit_cast<std::uint64_t>(real);
  constexpr std::uint64_t beyond_a_float = (1 << 28) - 1;  // and beyond the bit that marks its halves
  if ((bits & beyond_a_float) != 0 || real == 0 || !std::isfinite(real)) return false;
  const auto rounded = [&](std::uint64_t word) -> std::uint32_t {
    const auto value = std::bit_cast<double>(word);
    if (narrow == DType::float16) return detail::convert<Float16>(value).bits;
    if (narrow == DType::bfloat16) return detail::convert<BFloat16>(value).bits;
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  };
  return rounded(bits - 1) != rounded(bits + 1);
}

bool equals_integer(double real, std::string_view digits) {
  std::array<char, std::numeric_limits<double>::max_exponent10 + 1> exact{};
  char* end =
      std::to_chars(exact.data(), exact.data() + exact.size(), std::abs(real), std::chars_format::fixed, 0)
          .ptr;
  return digits.substr(digits.find_first_not_of("+-0")) == std::string_view(exact.data(), end);
}

std::optional<ComplexText> split_complex(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  const bool needs_real_part = text.ends_with('i');  // R always writes one, and 2i may be a label
  if (!text.ends_with('j') && !needs_real_part) return std::nullopt;
  text.remove_suffix(1);
  for (std::size_t sign = text.size(); sign-- > 1;) {
    if ((text[sign] == '+' || text[sign] == '-') && text[sign - 1] != 'e' && text[sign - 1] != 'E')
      return ComplexText{text.substr(0, sign), text.substr(sign)};
  }
  if (needs_real_part) return std::nullopt;
  return ComplexText{"0", text};
}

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
