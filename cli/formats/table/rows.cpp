// A cell is first tried as a plain number, in place. Only if that fails is it cut out and spelled, which
// takes several times as long.
#include "formats/table/rows.hpp"

#include "formats/table/plain_number.hpp"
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
        dialect_(form.dialect),
        line_(lines.number() + 1),
        next_dropped_(form.options.next_dropped(line_)),
        // A number that stands for a missing one has to be compared as text.
        tries_plain_(std::ranges::none_of(form.options.missing,
                                          [](const std::string& mark) { return spell(mark).is_number(); })),
        marks_are_usual_(dialect_.comment.value_or("").empty()) {}

  std::int64_t read() {
    std::int64_t rows = 0;
    for (const char* at = refill(start_, 1); at != end_; at = refill(at, 1)) {
      for (; at != end_; ++line_) {
        if (could_be_no_row(*at) && is_no_row(at)) {
          at = std::find(at, end_, '\n') + 1;
        } else {
          at = read_row(at);
          ++rows;
        }
      }
    }
    return rows;
  }

 private:
  // Where a cell's delimiter or line ending has left off.
  struct Step {
    const char* at = nullptr;
    bool row_ended = false;
  };

  // Lets go of all before `at`, and returns where that is now.
  const char* refill(const char* at, std::size_t bytes) {
    lines_.skip(at - start_, line_ - 1 - lines_.number());
    const std::string_view text = lines_.ahead(bytes);
    end_ = text.data() + text.size();
    return start_ = text.data();
  }

  [[nodiscard]] bool could_be_no_row(char first) const {
    // One comparison takes in the minus sign and the digits. The slash between them may start a comment.
    const bool starts_number = static_cast<unsigned char>(first - '-') <= '9' - '-' && first != '/';
    return !starts_number || line_ == next_dropped_ || !marks_are_usual_;
  }

  bool is_no_row(const char* at) {
    if (line_ == next_dropped_) {
      next_dropped_ = form_.options.next_dropped(line_ + 1);
      return true;
    }
    const std::string_view text(at, end_);
    if (!dialect_.comment_in(text)) return dialect_.is_blank(text);
    form_.check_comment(text, line_);
    return true;
  }

  const char* read_row(const char* at) {
    const Role* roles = form_.selection.roles.data();
    const std::size_t width = form_.columns.width;
    label_column_ = 0;
    for (std::size_t column = 0;;) {
      Step step = roles[column] == Role::chosen ? read_plain(at) : skip_plain(at, column);
      if (step.at == nullptr) step = read_any(at, column);
      at = step.at;
      if (++column == width) return step.row_ended ? at : read_surplus(at);
      if (step.row_ended) form_.fail_short(line_, column);
    }
  }

  Step read_plain(const char* at) {
    if (!tries_plain_) return {};
    while (*at == ' ') ++at;
    const bool quoted = *at == '"';
    const PlainNumber number = read_plain_number(quoted ? at + 1 : at, quoted ? quoted_mark_ : bare_mark_);
    if (number.end == nullptr || (quoted && *number.end != '"')) return {};
    const Step step = leave_plain(quoted ? number.end + 1 : number.end);
    if (step.at == nullptr) return {};
    return (number.is_integer ? values_.add_plain(number.integer) : values_.add_plain(number.real)) ? step
                                                                                                    : Step{};
  }

  // Passes over a cell that is not read, unless it has quotes or could hold a comment.
  [[nodiscard]] Step skip_plain(const char* at, std::size_t column) const {
    const char delimiter = dialect_.delimiter;
    if (column == label_column_ || form_.selection.roles[column] == Role::spacer || !marks_are_usual_ ||
        delimiter == blanks)
      return {};
    for (; *at != delimiter && *at != '\n'; ++at) {
      if (*at == '"' || *at == '#') return {};
    }
    return {at + 1, *at == '\n'};
  }

  [[nodiscard]] Step leave_plain(const char* end) const {
    const char delimiter = dialect_.delimiter;
    if (*end == '\n') return {end + 1, true};
    if (*end == delimiter && delimiter != blanks) return {end + 1};
    const char* at = end;
    while (dialect_.pads(*at)) ++at;
    if (*at == '\n' || *at == delimiter) return {at + 1, *at == '\n'};
    return delimiter == blanks && at != end && *at != '#' && marks_are_usual_ ? Step{at} : Step{};
  }

  // Reads on until any quote is closed.
  Cell cut(const char*& at, std::size_t column) {
    while (true) {
      std::string_view text(at, end_);
      if (const auto cell = cut_cell(text, dialect_)) {
        at = text.data();
        return *cell;
      }
      const std::size_t held = text.size();
      if (held <= max_line_bytes) at = refill(at, std::min(2 * held, max_line_bytes + 1));
      if (text = {at, end_}; text.size() == held)
        fail("{} opens a quote that is not closed", form_.spot(line_, column, cut_line(text)).describe());
    }
  }

  [[gnu::noinline]] Step read_any(const char* at, std::size_t column) {
    const Cell cell = cut(at, column);
    const Spot spot = form_.spot(line_, column, cell.text);
    line_ += cell.line_breaks;
    if (line_ >= next_dropped_) next_dropped_ = form_.options.next_dropped(line_ + 1);
    const Role role = form_.selection.roles[column];
    if (role == Role::chosen) {
      Spelling spelling = spell_cell(cell.text, dialect_.delimiter, form_.options);
      if (spelling.kind == Spelling::Kind::text) form_.fail_text(spot);
      notation_.settle(spelling, spot);
      values_.add(spelling, spot);
      quoted_mark_ = notation_.settled_mark();
      bare_mark_ = quoted_mark_ == dialect_.delimiter ? '\0' : quoted_mark_;
    } else if (role == Role::spacer && !cell.text.empty()) {
      fail("{} is in a column that began empty and has no name; choose with --columns", spot.describe());
    } else if (column == label_column_) {
      form_.check_label(spot);
      if (cell.text.empty()) ++label_column_;
    }
    return {at, cell.last};
  }

  [[gnu::noinline]] const char* read_surplus(const char* at) {
    for (std::size_t column = form_.columns.width;; ++column) {
      const Cell cell = cut(at, column);
      form_.check_surplus(form_.spot(line_, column, cell.text));
      if (cell.last) return at;
    }
  }

  Lines& lines_;
  const Form& form_;
  Notation& notation_;
  Values& values_;
  Dialect dialect_;
  const char* start_ = nullptr;  // of the text that `lines_` last gave
  const char* end_ = nullptr;
  std::int64_t line_;
  std::int64_t next_dropped_;
  std::size_t label_column_ = 0;  // the first of this row that may not be empty
  bool tries_plain_;
  bool marks_are_usual_;  // of comments
  char quoted_mark_ = 0;  // the decimal mark of a plain number in quotes
  char bare_mark_ = 0;
};

}  // namespace

std::int64_t read_rows(Lines& lines, const Form& form, Notation& notation, Values& values) {
  return Reader(lines, form, notation, values).read();
}

}  // namespace treefold::cli
