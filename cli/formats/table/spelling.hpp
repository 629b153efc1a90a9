// What one cell's text means, as far as it can tell alone.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace treefold::cli {

inline constexpr std::size_t max_number_bytes = 4096;

struct Spelling {
  enum class Kind { empty, missing, text, boolean, integer, real, complex };

  Kind kind = Kind::text;
  std::string plain = {};  // the number in ASCII, with a decimal point and no separators; a bool is 0 or 1
  char decimal = 0;        // the decimal mark that it shows or implies, if any
  bool grouped = false;    // whether the other mark parts its thousands, as in 1,234.5 and 1.234.567
  bool doubtful = false;   // whether its one mark could do that too, as in 1,234

  [[nodiscard]] bool is_number() const { return kind >= Kind::boolean; }
};

// Whether `1 234` is one number. With a no-break space it always is.
enum class Spaces { part_numbers, part_thousands };

Spelling spell(std::string_view text, Spaces spaces = Spaces::part_numbers);

// Whether text that is no number looks as if it was meant for one: 1O, 5%, $3, <0.1, #DIV/0!.
bool resembles_number(std::string_view text);

// Whether cutting the text at `delimiter` and at line breaks leaves a number among the parts.
bool holds_number(std::string_view text, char delimiter);

// Whether it is a label such as "Total".
bool names_a_total(std::string_view text);

// The bytes of the space that `text` starts with, or 0. Unicode's count, visible or not.
std::size_t space_length(std::string_view text);
// Takes UTF-8.
std::string_view trimmed(std::string_view text);

}  // namespace treefold::cli
