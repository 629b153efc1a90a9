#include "formats/table/notation.hpp"

#include <span>

#include "status.hpp"

namespace treefold::cli {
namespace {

std::string_view name_of(char mark) { return mark == ',' ? "comma" : "point"; }
char other_than(char mark) { return mark == ',' ? '.' : ','; }

}  // namespace

Notation::Notation(const Sample& sample, std::size_t data_row, const Selection& selection,
                   const TableOptions& options)
    : delimiter_(sample.dialect.delimiter),
      mark_(options.decimal.value_or(0)),
      groups_thousands_(options.decimal.has_value()) {
  // 1,234.5 explains a 1,234 that comes before it.
  for (const SampleRow& row : std::span(sample.rows).subspan(data_row)) {
    for (std::size_t column = 0; column < std::min(row.cells.size(), selection.roles.size()); ++column) {
      if (groups_thousands_ || selection.roles[column] != Role::chosen) continue;
      const Spelling number = spell_cell(row.cells[column].text, delimiter_, options);
      if (!number.grouped) continue;
      mark_ = number.decimal;
      groups_thousands_ = true;
      witness_ = row.spot(column).describe();
    }
  }
  if (mark_ == 0) look_beside(sample, data_row, selection, options);
}

void Notation::look_beside(const Sample& sample, std::size_t data_row, const Selection& selection,
                           const TableOptions& options) {
  const Columns columns = measure_columns(sample);
  for (const SampleRow& row : std::span(sample.rows).subspan(data_row)) {
    for (std::size_t column = 0; column < std::min(row.cells.size(), selection.roles.size()); ++column) {
      if (selection.roles[column] == Role::chosen || columns.content(column) != Content::number) continue;
      const Spelling number = spell_cell(row.cells[column].text, delimiter_, options);
      if (!number.is_number() || number.decimal == 0 || number.doubtful) continue;
      std::string& first = number.decimal == ',' ? comma_beside_ : point_beside_;
      if (first.empty()) first = row.spot(column).describe();
    }
  }
}

void Notation::settle(Spelling& number, const Spot& spot) {
  if (number.decimal == 0) return;
  if (mark_ == 0) {
    mark_ = number.decimal;
    witness_ = spot.describe();
    // Semicolons are what spreadsheets use where the comma is the decimal mark.
    const bool is_usual = mark_ == (delimiter_ == ';' ? ',' : '.');
    in_doubt_ = !beside(other_than(mark_)).empty() || (!is_usual && beside(mark_).empty());
  }
  if (number.decimal == mark_) {
    in_doubt_ &= number.doubtful;
    groups_thousands_ |= number.grouped;
  } else if (number.doubtful && groups_thousands_) {
    std::erase(number.plain, '.');
    number.kind = Spelling::Kind::integer;
  } else if (witness_.empty()) {
    fail("{} does not go with --decimal {}", spot.describe(), mark_);
  } else {
    fail(
        "{} suggests a decimal {}, but {} a decimal {}; if the other mark parts thousands, name the decimal "
        "one "
        "with --decimal",
        spot.describe(), name_of(number.decimal), witness_, name_of(mark_));
  }
}

void Notation::conclude(Warnings& warnings) const {
  if (!in_doubt_) return;
  const std::string choices = formatted(
      "pass --decimal {} if the {} is the decimal mark, or --decimal {} if it "
      "parts thousands",
      mark_, name_of(mark_), other_than(mark_));
  if (const std::string& against = beside(other_than(mark_)); !against.empty() && beside(mark_).empty())
    fail("{} is ambiguous, since {} has a decimal {}; {}", witness_, against, name_of(other_than(mark_)),
         choices);
  if (mark_ == ',') fail("{} is ambiguous; {}", witness_, choices);
  warnings.push_back(formatted("{} is read as a fraction; {}", witness_, choices));
}

}  // namespace treefold::cli
