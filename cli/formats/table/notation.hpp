// Keeps a table to one decimal mark, and decides what 1,234 means.
#pragma once

#include <optional>
#include <string>

#include "formats/table/selection.hpp"

namespace treefold::cli {

class Notation {
 public:
  Notation(const Sample& sample, std::size_t data_row, const Selection& selection,
           const TableOptions& options);

  // The mark of a number that needs no `settle`, or 0 while each has to be looked at.
  [[nodiscard]] char settled_mark() const { return in_doubt_ ? '\0' : mark_; }

  // Throws if the number's mark is not the table's, unless it is known to part thousands: then it goes.
  void settle(Spelling& number, const Spot& spot);

  // Throws or warns if no number has shown what the mark means.
  void conclude(Warnings& warnings) const;

 private:
  // Columns that are not read have a say only where those that are leave a doubt.
  void look_beside(const Sample& sample, std::size_t data_row, const Selection& selection,
                   const TableOptions& options);
  [[nodiscard]] const std::string& beside(char mark) const {
    return mark == ',' ? comma_beside_ : point_beside_;
  }

  char delimiter_;
  char mark_ = 0;
  bool groups_thousands_ = false;  // with the other mark
  bool in_doubt_ = false;
  std::string witness_;  // the first cell with the mark; empty if an option gave it
  // The first cells of such columns that clearly have each decimal mark.
  std::string comma_beside_;
  std::string point_beside_;
};

}  // namespace treefold::cli
