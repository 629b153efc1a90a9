#include "formats/fields.hpp"

#include <algorithm>
#include <complex>
#include <string>

#include "formats/numbers.hpp"

namespace treefold::cli {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v'; }

bool is_integer(std::string_view text) {
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

}  // namespace

void Fields::split(std::string_view text) {
  size_ = 0;
  for (std::size_t end = 0;; ++size_) {
    while (end < text.size() && is_blank(text[end])) ++end;
    const std::size_t start = end;
    while (end < text.size() && !is_blank(text[end]) && text[end] != '%') ++end;
    if (end == start) return;
    if (size_ < fields_.size()) fields_[size_] = text.substr(start, end - start);
  }
}

bool Fields::next() {
  while (const auto text = lines_.next()) {
    split(*text);
    if (size_ > 0) return true;
  }
  return false;
}

void Fields::expect(std::size_t count, std::string_view names) const {
  if (size_ == count) return;
  std::string found(fields_[0]);
  for (std::size_t i = 1; i < std::min(size_, fields_.size()); ++i) found.append(" ").append(fields_[i]);
  fail_at(line(), "expected {} ({}), but found {}: '{}'", counted(count, "field"), names, size_,
          printable(found));
}

std::int64_t Fields::whole(std::size_t index, std::string_view what, std::int64_t lowest,
                           std::int64_t highest) const {
  const std::string_view text = fields_[index];
  const auto number = parse_as<std::int64_t>(text);
  if (number && *number >= lowest && *number <= highest) return *number;
  if (!is_integer(text)) fail_at(line(), "{} is '{}', which is not an integer", what, printable(text));
  if (number == 0 && lowest == 1) fail_at(line(), "{} is 0, but Matrix Market counts from 1", what);
  fail_at(line(), "{} is {}, but must be from {} to {}", what, printable(text), lowest, highest);
}

template <class T>
T Fields::value(std::size_t index) const {
  const std::string_view text = fields_[index];
  if constexpr (std::is_same_v<T, std::complex<double>>) {
    return {value<double>(index), value<double>(index + 1)};
  } else if constexpr (std::is_same_v<T, double>) {
    if (const auto number = parse_real(text)) return *number;
    fail_at(line(), "the value '{}' is not a number", printable(text));
  } else {
    if (const auto number = parse_as<T>(text)) return *number;
    if (is_integer(text)) fail_at(line(), "the value {} does not fit {}", printable(text), name(dtype_of<T>));
    fail_at(line(), "the value '{}' is not an integer, as the banner says it must be", printable(text));
  }
}

template std::int64_t Fields::value(std::size_t) const;
template std::uint64_t Fields::value(std::size_t) const;
template double Fields::value(std::size_t) const;
template std::complex<double> Fields::value(std::size_t) const;

}  // namespace treefold::cli
