// Taking text apart.
#pragma once

#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace treefold::check {

using Words = std::vector<std::string>;

inline void extend(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

// A separator at the very end begins no further piece.
inline Words split(std::string_view text, char separator) {
  Words pieces;
  while (!text.empty()) {
    const std::size_t end = text.find(separator);
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end == text.npos ? text.size() : end + 1);
  }
  return pieces;
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices)
    if (word == choice) return true;
  return false;
}

inline bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> beginnings) {
  for (const std::string_view beginning : beginnings)
    if (word.starts_with(beginning)) return true;
  return false;
}

// What follows the first `marker`, or nothing if there is none.
inline std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t start = text.find(marker);
  return start == text.npos ? std::string_view() : text.substr(start + marker.size());
}

// What precedes the first `marker`, or everything if there is none.
inline std::string_view before(std::string_view text, std::string_view marker) {
  return text.substr(0, text.find(marker));
}

inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  const std::size_t start = text.find_first_not_of(blanks);
  return start == text.npos ? "" : text.substr(start, text.find_last_not_of(blanks) + 1 - start);
}

// 0 if `text` begins with no number.
inline int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// Gathers text that arrives in pieces.
class LineBuffer {
 public:
  // The lines that `piece` completes.
  Words add(std::string_view piece) {
    const std::size_t end = piece.rfind('\n') + 1;
    Words lines;
    if (end > 0) {
      lines = split(partial_.append(piece.substr(0, end)), '\n');
      partial_.clear();
    }
    partial_ += piece.substr(end);
    return lines;
  }

 private:
  std::string partial_;
};

}  // namespace treefold::check
