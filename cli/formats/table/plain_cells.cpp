// A short cell takes a few nanoseconds, so all that the loop needs is copied to where no store can alias it.
#include "formats/table/plain_cells.hpp"

#include "formats/table/plain_number.hpp"

namespace treefold::cli {
namespace {

// Whether a line that starts so cannot be blank or a comment.
bool starts_row(char first) {
  return static_cast<unsigned char>(first - '0') < 10 || first == '-' ||
         static_cast<unsigned char>((first | ' ') - 'a') < 26;
}

// Takes a cell with its padding and quotes.
bool is_total(std::string_view cell) {
  cell = trimmed(cell);
  return names_a_total(cell.starts_with('"') ? cell.substr(1, cell.size() - 2) : cell);
}

// `read` and `skip` return where the next cell starts, or null unless this one is plain and followed by
// `ending`.
class Scanner {
 public:
  Scanner(char delimiter, char decimal)
      : delimiter_(delimiter), quoted_mark_(decimal), bare_mark_(decimal == delimiter ? '\0' : decimal) {}

  [[gnu::always_inline]] const char* read(const char* at, char ending, Values::Intake& intake) const {
    PlainNumber number = read_plain_number(at, bare_mark_);
    if (number.end != nullptr && *number.end == ending && ending != blanks) [[likely]]
      return take(number, intake) ? number.end + 1 : nullptr;
    if (number.end == nullptr) number = read_wrapped(at);
    const char* next = number.end != nullptr ? leave(number.end, ending) : nullptr;
    return next != nullptr && take(number, intake) ? next : nullptr;
  }

  // Text is plain unless it could hold a comment, or has quotes that are doubled or span lines.
  [[nodiscard]] const char* skip(const char* at, char ending) const {
    at = skip_padding(at);
    if (*at == '"') {
      for (++at; *at != '"'; ++at) {
        if (*at == '\n') return nullptr;
      }
      return leave(at + 1, ending);
    }
    for (; *at != delimiter_ && *at != '\n'; ++at) {
      if (*at == '#' || *at == '\t') return nullptr;
    }
    return leave(at, ending);
  }

 private:
  static bool take(const PlainNumber& number, Values::Intake& intake) {
    return number.is_integer ? intake.add(number.integer) : intake.add(number.real);
  }

  [[nodiscard]] const char* skip_padding(const char* at) const {
    while (pads(*at, delimiter_)) ++at;
    return at;
  }

  // After padding, or in quotes.
  [[nodiscard]] PlainNumber read_wrapped(const char* at) const {
    at = skip_padding(at);
    const bool quoted = *at == '"';
    PlainNumber number = read_plain_number(quoted ? at + 1 : at, quoted ? quoted_mark_ : bare_mark_);
    if (!quoted || number.end == nullptr) return number;
    number.end = *number.end == '"' ? number.end + 1 : nullptr;
    return number;
  }

  [[nodiscard]] const char* leave(const char* end, char ending) const {
    const char* at = skip_padding(end);
    if (ending != blanks) return *at == ending ? at + 1 : nullptr;
    return at != end && *at != '\n' && *at != '#' ? at : nullptr;
  }

  char delimiter_;
  char quoted_mark_;
  char bare_mark_;
};

}  // namespace

// A mark of the user's own could be anywhere, and a number that stands for a missing one is compared as text.
PlainCells::PlainCells(const Form& form)
    : form_(form),
      usable_((form.options.comment.value_or("").empty() || form.options.comment == "#") &&
              std::ranges::none_of(form.options.missing,
                                   [](const std::string& mark) { return spell(mark).is_number(); })) {}

Position PlainCells::read(Position start, const char* end, std::int64_t stop_line, char decimal,
                          Values& values) const {
  if (!usable_) return start;
  const char delimiter = form_.dialect.delimiter;
  const Role* roles = form_.selection.roles.data();
  const std::size_t last_column = form_.columns.width - 1;
  const std::size_t label_column = form_.label_column;
  const Scanner scanner(delimiter, decimal);
  Values::Intake intake = values.open();
  auto [at, column, line] = start;
  while (true) {
    const char ending = column == last_column ? '\n' : delimiter;
    const char* next = nullptr;
    if (roles[column] == Role::chosen) [[likely]] {
      next = scanner.read(at, ending, intake);
    } else if (roles[column] == Role::ignored) {
      next = scanner.skip(at, ending);
      if (next != nullptr && (column == 0 || column == label_column) && is_total({at, next - 1})) break;
    }
    if (next == nullptr) break;
    at = next;
    if (column++ != last_column) continue;
    column = 0;
    if (++line == stop_line || at == end || !starts_row(*at)) break;
  }
  values.close(intake);
  return {at, column, line};
}

}  // namespace treefold::cli
