// PlainCells goes as far as it can. The cell that stops it is cut out and spelled here, which takes several
// times as long, and then it goes on.
#include "formats/table/rows.hpp"

#include <utility>

#include "formats/table/plain_cells.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

class Reader {
 public:
  Reader(Lines& lines, const Form& form, Notation& notation, Values& values)
      : lines_(lines),
        form_(form),
        notation_(notation),
        values_(values),
        plain_(form),
        position_{.line = lines.number() + 1} {}

  void read(Warnings& warnings) {
    while (find_row()) {
      do {
        const std::int64_t line = position_.line;
        position_ = plain_.read(position_, end_, next_dropped_, notation_.settled_mark(), values_);
        if (position_.line != line && position_.column == 0) break;
      } while (read_cell());
    }
    if (of_comment_) warnings.push_back(*of_comment_);
    if (of_quote_) warnings.push_back(*of_quote_);
    // A spreadsheet saves a blank row just as pandas saves one whose every value is missing.
    if (of_empty_cells_ == 0) return;
    warnings.push_back(
        formatted("line {} has only empty cells, so it is left out, as is any like it; write NA in one to "
                  "make it a row of NaNs",
                  of_empty_cells_));
  }

 private:
  [[nodiscard]] std::string_view rest() const { return {position_.at, end_}; }

  // Lets go of the text that has been read.
  void refill(std::size_t bytes) {
    lines_.skip(position_.at - start_, position_.line - 1 - lines_.number());
    const std::string_view text = lines_.ahead(bytes);
    position_.at = start_ = text.data();
    end_ = text.data() + text.size();
  }

  [[nodiscard]] bool has_a_delimiter(std::string_view text) const {
    return form_.dialect.delimiter != blanks && form_.columns.width > 1 &&
           cut_line(text).find(form_.dialect.delimiter) != text.npos;
  }

  // Passes over blank lines, comments and dropped lines. False at the end of the file.
  bool find_row() {
    for (;; ++position_.line) {
      if (rest().empty()) refill(1);
      std::string_view text = rest();
      if (text.empty()) return false;
      if (next_dropped_ < position_.line) next_dropped_ = form_.options.next_dropped(position_.line);
      if (next_dropped_ != position_.line) {
        if (form_.dialect.comment_in(text)) {
          if (auto warning = form_.check_comment(text, position_.line, !of_comment_))
            of_comment_ = std::move(warning);
        } else if (!form_.dialect.is_blank(text)) {
          return true;
        } else if (of_empty_cells_ == 0 && has_a_delimiter(text)) {
          of_empty_cells_ = position_.line;
        }
      }
      cut_line(text);
      position_.at = text.data();
    }
  }

  // Reads on until any quote is closed.
  Cell cut() {
    while (true) {
      std::string_view text = rest();
      if (const auto cell = cut_cell(text, form_.dialect, position_.column + 1 >= form_.columns.width)) {
        position_.at = text.data();
        return *cell;
      }
      const std::size_t held = text.size();
      if (held <= max_line_bytes) refill(std::min(2 * held, max_line_bytes + 1));
      if (text = rest(); text.size() == held) {
        fail("{} opens a quote that is not closed",
             form_.spot(position_.line, position_.column, cut_line(text)).describe());
      }
    }
  }

  // False if that was the last of its row.
  bool read_cell() {
    Cell cell = cut();
    const Spot spot = form_.spot(position_.line, position_.column, cell.text);
    take(spot);
    if (cell.line_breaks > 0 && !of_quote_) of_quote_ = form_.check_line_breaks(spot);
    position_.line += cell.line_breaks;
    if (next_dropped_ <= position_.line) next_dropped_ = form_.options.next_dropped(position_.line + 1);
    if (++position_.column < form_.columns.width) {
      if (cell.last) form_.fail_short(position_.line, position_.column);
      return true;
    }
    for (; !cell.last; ++position_.column) {
      cell = cut();
      form_.check_surplus(form_.spot(position_.line, position_.column, cell.text));
    }
    position_ = {position_.at, 0, position_.line + 1};
    return false;
  }

  void take(const Spot& cell) {
    const Role role = form_.selection.roles[cell.column];
    if (role == Role::chosen) {
      Spelling spelling = spell_cell(cell.text, form_.dialect.delimiter, form_.options);
      if (spelling.kind == Spelling::Kind::text) form_.fail_text(cell);
      notation_.settle(spelling, cell);
      values_.add(spelling, cell);
    } else if (role == Role::spacer && !cell.text.empty()) {
      fail("{} is in a column that began empty and has no name; choose with --columns", cell.describe());
    } else if (cell.column == 0 || cell.column == form_.label_column) {
      form_.check_label(cell);
    }
  }

  Lines& lines_;
  const Form& form_;
  Notation& notation_;
  Values& values_;
  PlainCells plain_;
  Position position_;
  const char* start_ = nullptr;  // of the text that `lines_` last gave
  const char* end_ = nullptr;
  std::int64_t next_dropped_ = 0;
  std::int64_t of_empty_cells_ = 0;        // the first such line, if any
  std::optional<std::string> of_comment_;  // the warning for the first that may be a row
  std::optional<std::string> of_quote_;    // and for the first that may hold rows
};

}  // namespace

void read_rows(Lines& lines, const Form& form, Notation& notation, Values& values, Warnings& warnings) {
  Reader(lines, form, notation, values).read(warnings);
}

}  // namespace treefold::cli
