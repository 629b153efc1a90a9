// The fast way through a table: over plain numbers and unwanted text, up to the first cell that is anything
// else.
#pragma once

#include <cstddef>
#include <cstdint>

#include "formats/table/form.hpp"
#include "formats/table/values.hpp"

namespace treefold::cli {

// The start of a cell.
struct Position {
  const char* at = nullptr;
  std::size_t column = 0;
  std::int64_t line = 0;
};

class PlainCells {
 public:
  explicit PlainCells(const Form& form);

  // Reads on from `start`, which is in a row, with `decimal` as the mark or 0 for none. It stops at `end`, at
  // line `stop_line`, at a line that may be no row, and at any cell that needs a closer look or ends its row
  // unevenly.
  [[nodiscard]] Position read(Position start, const char* end, std::int64_t stop_line, char decimal,
                              Values& values) const;

 private:
  const Form& form_;
  bool usable_;
};

}  // namespace treefold::cli
