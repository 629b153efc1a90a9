// The fields of each line of a Matrix Market file, and errors that name the line.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "io/lines.hpp"
#include "status.hpp"

namespace treefold::cli {

template <class... Parts>
[[noreturn]] void fail_at(std::int64_t line, fmt::format_string<const Parts&...> message,
                          const Parts&... parts) {
  fail("line {}: {}", line, formatted(message, parts...));
}

class Fields {
 public:
  explicit Fields(Lines& lines) : lines_(lines) {}

  // Takes the words of `text`, up to any % sign, which starts a comment.
  void split(std::string_view text);
  // Moves to the next line that has any. False at the end of the file.
  bool next();

  [[nodiscard]] std::int64_t line() const { return lines_.number(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view operator[](std::size_t index) const { return fields_.at(index); }

  // Throws unless there are `count` fields. `names` lists them for the message.
  void expect(std::size_t count, std::string_view names) const;

  // A whole number from `lowest` to `highest`, which the message calls `what`.
  [[nodiscard]] std::int64_t whole(std::size_t index, std::string_view what, std::int64_t lowest,
                                   std::int64_t highest) const;

  // T is int64_t, uint64_t, double, or complex<double>, which takes two fields.
  template <class T>
  [[nodiscard]] T value(std::size_t index) const;

 private:
  Lines& lines_;
  std::array<std::string_view, 5> fields_;  // as many as the banner has; any more are only counted
  std::size_t size_ = 0;
};

}  // namespace treefold::cli
