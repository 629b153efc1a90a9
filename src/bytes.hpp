// Numbers and text as bytes that mean the same on every machine: little-endian, with no padding.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "treefold/core/message.hpp"

namespace treefold::detail {

using Bytes = std::vector<std::byte>;

class ByteWriter {
 public:
  template <class T>
  void number(T value) {
    auto bytes = std::bit_cast<std::array<std::byte, sizeof(T)>>(value);
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(bytes);
    for (const std::byte byte : bytes) written_.push_back(byte);
  }
  void integer(std::int64_t value) { number(value); }
  void flag(bool value) { number<std::uint8_t>(value ? 1 : 0); }
  void text(std::string_view value) {
    integer(std::ssize(value));
    for (const char letter : value) number(letter);
  }
  void dims(const Dims& value) {
    integer(value.size());
    for (const std::int64_t item : value) integer(item);
  }

  [[nodiscard]] Bytes take() { return std::move(written_); }

 private:
  Bytes written_;
};

// Throws where the bytes run out. `what` names them for that.
class ByteReader {
 public:
  ByteReader(std::span<const std::byte> bytes, std::string_view what) : left_(bytes), what_(what) {}

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(ErrorKind::value, what_, " is damaged: ", parts...);
  }
  void expect(std::int64_t bytes) const {
    if (bytes < 0 || bytes > std::ssize(left_)) refuse("it ends too soon");
  }
  void expect_end() const {
    if (!left_.empty()) refuse("it goes on for ", left_.size(), " bytes too many");
  }

  template <class T>
  T number() {
    expect(sizeof(T));
    std::array<std::byte, sizeof(T)> bytes{};
    std::copy_n(left_.begin(), sizeof(T), bytes.begin());
    left_ = left_.subspan(sizeof(T));
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }
  std::int64_t integer() { return number<std::int64_t>(); }
  bool flag() {
    const auto value = number<std::uint8_t>();
    if (value > 1) refuse("a flag is ", value);
    return value == 1;
  }
  std::string text() {
    const std::int64_t size = integer();
    expect(size);
    std::string value(static_cast<std::size_t>(size), ' ');
    for (char& letter : value) letter = number<char>();
    return value;
  }
  Dims dims() {
    const std::int64_t rank = integer();
    if (rank < 0 || rank > max_rank) refuse("it has a list of ", rank, " axes");
    Dims value;
    while (value.size() < rank) value.push_back(integer());
    return value;
  }

 private:
  std::span<const std::byte> left_;
  std::string_view what_;
};

}  // namespace treefold::detail
