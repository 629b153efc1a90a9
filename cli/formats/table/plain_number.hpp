// Reads the numbers that most cells hold, straight from the text and in one pass. `spell` reads all the
// others.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace treefold::cli {

struct PlainNumber {
  const char* end = nullptr;  // null if there is none
  bool is_integer = false;
  std::int64_t integer = 0;
  double real = 0;
};

namespace plain {

// As many as cannot overflow 64 bits.
inline constexpr std::ptrdiff_t max_digits = 19;
inline constexpr std::ptrdiff_t max_bytes = 64;
inline constexpr std::array<double, max_digits + 1> powers_of_ten = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                                     1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                                     1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

inline const char* add_digits(const char* at, std::uint64_t& value) {
  for (unsigned digit = 0; (digit = static_cast<unsigned char>(*at) - unsigned{'0'}) < 10; ++at)
    value = 10 * value + digit;
  return at;
}

// `at` is past the digits, at any exponent. `mark` points at the decimal mark, or is null.
inline PlainNumber read_long_real(const char* start, const char* mark, const char* at) {
  if (std::uint64_t exponent = 0; *at == 'e' || *at == 'E')
    at = add_digits(at + (at[1] == '-' || at[1] == '+' ? 2 : 1), exponent);
  const std::ptrdiff_t length = at - start;
  if (length > max_bytes) return {};
  std::array<char, max_bytes> with_point;
  if (mark != nullptr && *mark != '.') {
    std::copy(start, at, with_point.begin());
    with_point[mark - start] = '.';
    start = with_point.data();
  }
  PlainNumber number = {at};
  const auto parsed = std::from_chars(start, start + length, number.real);
  return parsed.ec == std::errc{} && parsed.ptr == start + length ? number : PlainNumber{};
}

}  // namespace plain

// The text must go on to a line ending. `decimal` is the decimal mark, or 0 to take no fractions.
[[gnu::always_inline]] inline PlainNumber read_plain_number(const char* start, char decimal) {
  const bool negative = *start == '-';
  const char* digits = start;
  if (negative) {
    ++digits;
    asm("");  // keeps the branch: as arithmetic, it would make each cell's loads wait for those of the last
  }
  std::uint64_t value = 0;
  const char* at = plain::add_digits(digits, value);
  if (at == digits) return {};
  if (*at != decimal) {
    if (*at == 'e' || *at == 'E') return plain::read_long_real(start, nullptr, at);
    const auto magnitude = static_cast<std::int64_t>(value);
    if (at - digits > plain::max_digits || magnitude < static_cast<int>(negative))
      return {};  // -0 is a float
    return {at, true, negative ? -magnitude : magnitude};
  }
  const char* mark = at;
  at = plain::add_digits(mark + 1, value);
  if (at == mark + 1 || decimal == 0) return {};
  if (at - digits > plain::max_digits + 1 || value >> std::numeric_limits<double>::digits != 0 ||
      *at == 'e' || *at == 'E')
    return plain::read_long_real(start, mark, at);
  // Both are exact, so their quotient is rounded once.
  const double real =
      static_cast<double>(static_cast<std::int64_t>(value)) / plain::powers_of_ten[at - mark - 1];
  return {at, false, 0, real * (1 - 2 * static_cast<int>(negative))};
}

}  // namespace treefold::cli
