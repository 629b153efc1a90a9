#include "formats/table/selection.hpp"

#include <span>
#include <utility>

#include "status.hpp"

namespace treefold::cli {
namespace {

constexpr std::size_t max_listed = 40;

// R leaves the name of its row labels out. They are in quotes, as the names are, or count from 1.
bool lacks_name_for_labels(const Sample& sample, const Columns& columns, const Header& header) {
  if (header.line == 0 || header.names.size() + 1 != columns.width) return false;
  const std::span rows = std::span(sample.rows).subspan(header.data_row);
  const auto is_quoted = [](const SampleRow& row) { return row.cells[0].quoted; };
  if (is_quoted(sample.rows[header.data_row - 1]) && std::ranges::all_of(rows, is_quoted)) return true;
  int next = 1;
  return rows.size() > 1 && std::ranges::all_of(rows, [&](const SampleRow& row) {
           return row.cells[0].text == std::to_string(next++);
         });
}

// Turns the lists of --columns into indices.
class Lookup {
 public:
  Lookup(const Header& header, std::size_t width) : header_(header), width_(width) {}

  void add_list(const std::string& list) {
    const std::string name = Cell{list}.contents();
    if (!parse_range(name) && !find(name).empty()) return add_name(name);  // commas and all
    const std::string line = name + '\n';
    for (std::string_view rest = line; !rest.empty();) {
      const auto item = cut_cell(rest, {',', ""});
      if (!item) fail("--columns: a quote is not closed in '{}'", printable(list));
      if (item->quoted) {
        add_name(item->contents());
      } else {
        add_item(item->contents());
      }
    }
  }

  std::vector<std::size_t> take() { return std::move(chosen_); }

 private:
  [[nodiscard]] std::vector<std::size_t> find(std::string_view name,
                                              std::string (*fold)(std::string_view) = nullptr) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < header_.names.size(); ++column) {
      const std::string& other = header_.names[column];
      if (fold != nullptr ? fold(other) == name : other == name) found.push_back(column);
    }
    return found;
  }

  [[nodiscard]] bool is_within(const Range& range) const {
    const auto width = static_cast<std::int64_t>(width_);
    return range.first >= 1 && range.first <= std::min(range.last, width) &&
           (range.last <= width || range.last == Range::open_end);
  }

  void add_item(const std::string& item) {
    if (item.empty()) fail("--columns: an item of the list is empty");
    const auto range = parse_range(std::string_view(item).substr(item.starts_with('#') ? 1 : 0));
    const std::vector<std::size_t> named = find(item);
    if (!range || (!named.empty() && !is_within(*range))) return add_name(item);
    if (!is_within(*range))
      fail("--columns: {} is not within the columns, which count from 1 to {}", item, width_);
    if (!named.empty() && item != std::to_string(named[0] + 1)) {
      fail(
          "--columns: {0} is a position, and also the name of column {1}; write '#{0}' for the position or "
          "'\"{0}\"' for the name",
          item, named[0] + 1);
    }
    const std::size_t last = std::min<std::size_t>(range->last, width_);
    for (std::size_t number = range->first; number <= last; ++number) add(number - 1);
  }

  void add_name(const std::string& name) {
    const ColumnNames& names = header_.names;
    if (names.empty()) {
      fail(
          "--columns: no header was found with a name for each column, so '{}' is unknown; choose by number, "
          "from 1 to {}, or pass --header",
          printable(name), width_);
    }
    if (names.size() != width_) {
      fail(
          "--columns: the name '{}' is ambiguous, since the header on line {} has {} but the rows have {}; "
          "choose by number",
          printable(name), header_.line, counted(names.size(), "name"), counted(width_, "cell"));
    }
    std::vector<std::size_t> found = find(name);
    if (found.empty()) found = find(lower_case(name), lower_case);
    if (found.empty())
      fail("--columns: no column is named '{}'; there are {}", printable(name), list_names());
    if (found.size() > 1) {
      fail("--columns: the name '{}' is ambiguous, since columns {} and {} have it; choose by number",
           printable(name), found[0] + 1, found[1] + 1);
    }
    add(found[0]);
  }

  void add(std::size_t column) {
    if (taken_[column]) fail("--columns: column {} is chosen twice", column + 1);
    taken_[column] = true;
    chosen_.push_back(column);
  }

  [[nodiscard]] std::string list_names() const {
    std::string list;
    for (std::size_t column = 0; column < std::min(width_, max_listed); ++column)
      list += formatted("{}{} '{}'", column > 0 ? ", " : "", column + 1, printable(header_.names[column]));
    return width_ > max_listed ? formatted("{} and {} more", list, width_ - max_listed) : list;
  }

  const Header& header_;
  std::size_t width_;
  std::vector<std::size_t> chosen_;
  std::vector<bool> taken_ = std::vector<bool>(width_);
};

Selection select_listed(const Header& header, std::size_t width, const TableOptions& options) {
  Lookup lookup(header, width);
  for (const std::string& list : options.columns) lookup.add_list(list);
  const std::vector<std::size_t> chosen = lookup.take();

  Selection selection = {std::vector(width, Role::ignored), {}, chosen.size()};
  for (const std::size_t column : chosen) selection.roles[column] = Role::chosen;
  if (std::ranges::is_sorted(chosen)) return selection;
  for (std::size_t place = 0; place < chosen.size(); ++place) selection.places.push_back(place);
  std::ranges::sort(selection.places, {}, [&](std::size_t place) { return chosen[place]; });
  return selection;
}

Selection select_all(const Sample& sample, const Columns& columns, const Header& header, Warnings& warnings) {
  const ColumnNames& names = header.names;
  if (!names.empty() && names.size() != columns.width) {
    const std::int64_t line =
        header.data_row < sample.rows.size() ? sample.rows[header.data_row].line : header.line;
    fail(
        "line {}, column {}: the row has {}, but the header on line {} has {}; choose --columns by number, "
        "or pass --skip-lines {}",
        line, std::min(names.size(), columns.width) + 1, counted(columns.width, "cell"), header.line,
        counted(names.size(), "name"), header.line);
  }
  Selection selection = {std::vector(columns.width, Role::chosen), {}};
  for (std::size_t column = 0; column + 1 < columns.width; ++column) {
    if (columns.content(column) == Content::empty && (names.empty() || names[column].empty())) {
      selection.roles[column] = Role::spacer;
    } else if (names.empty()) {
      break;  // between numbers, and with no header to tell, an empty column is missing
    }
  }
  if (columns.width > 1 && !names.empty() && names[0].empty() && selection.roles[0] == Role::chosen) {
    selection.roles[0] = Role::ignored;
    warnings.emplace_back(
        "column 1 has no name, so it is left out as the rows' labels; --columns 2- confirms that, and "
        "--columns 1- reads it");
  }
  selection.count = std::ranges::count(selection.roles, Role::chosen);
  return selection;
}

}  // namespace

ColumnNames Selection::chosen_names() const {
  if (names.empty()) return {};
  ColumnNames chosen(count);
  for (std::size_t column = 0, next = 0; column < roles.size(); ++column) {
    if (roles[column] != Role::chosen) continue;
    chosen[places.empty() ? next : places[next]] =
        names[column].empty() ? formatted("column {}", column + 1) : names[column];
    ++next;
  }
  return chosen;
}

Selection select_columns(const Sample& sample, const Columns& columns, Header header,
                         const TableOptions& options, Warnings& warnings) {
  if (lacks_name_for_labels(sample, columns, header)) header.names.emplace(header.names.begin());
  Selection selection = options.columns.empty() ? select_all(sample, columns, header, warnings)
                                                : select_listed(header, columns.width, options);
  if (header.names.size() == columns.width) selection.names = std::move(header.names);
  return selection;
}

std::string list_numeric(const Columns& columns) {
  const auto is_numeric = [&](std::size_t column) {
    return column < columns.width && columns.content(column) != Content::text;
  };
  std::string list;
  for (std::size_t first = 0, runs = 0; first < columns.width && runs < max_listed; ++first) {
    if (!is_numeric(first)) continue;
    std::size_t last = first;
    while (is_numeric(last + 1)) ++last;
    list += formatted("{}{}", runs++ > 0 ? "," : "", first + 1);
    if (last > first) list += formatted("-{}", last + 1);
    first = last;
  }
  return list;
}

}  // namespace treefold::cli
