// What the command line says about a text table.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "treefold/core/dtype.hpp"

namespace treefold::cli {

inline constexpr char blanks = ' ';         // as a delimiter: any run of spaces and tabs
inline constexpr char no_delimiter = '\n';  // each line is one cell

// Of lines or columns, counted from 1. Both ends belong to it.
struct Range {
  static constexpr std::int64_t open_end = std::numeric_limits<std::int64_t>::max();
  std::int64_t first;
  std::int64_t last;
};

// 3, 3-5 or 3-. The ends are not checked.
std::optional<Range> parse_range(std::string_view text);

// A punctuation mark, or comma, semicolon, tab, space or none.
std::optional<char> parse_delimiter(std::string_view text);

// What is left out is worked out from the file.
struct TableOptions {
  std::vector<std::string> columns = {};  // each a list of names, numbers and ranges
  std::optional<char> delimiter = std::nullopt;
  std::optional<char> decimal = std::nullopt;
  std::optional<bool> header = std::nullopt;
  std::optional<std::string> comment = std::nullopt;  // empty if nothing starts one
  std::optional<std::string> encoding = std::nullopt;
  std::vector<std::string> missing = {};  // besides the usual marks
  std::int64_t skip_lines = 0;
  std::vector<Range> drop_lines = {};
  bool keep_totals = false;

  // Each takes an option's text, and throws if that makes no sense.
  void add_columns(std::string_view list) { columns.emplace_back(list); }
  void add_missing(std::string_view text) { missing.emplace_back(text); }
  void add_drop_lines(std::string_view list);
  void set_delimiter(std::string_view text);
  void set_decimal(std::string_view text);
  void set_comment(std::string_view text);
  void set_encoding(std::string_view text);
  void set_skip_lines(std::string_view text);

  // The first option that was given, as the command line spells it.
  [[nodiscard]] std::optional<std::string_view> first_given() const;
  // The first dropped line from `line` on, or Range::open_end.
  [[nodiscard]] std::int64_t next_dropped(std::int64_t line) const;
};

// What the command does with a NaN, which decides what is said about missing cells.
enum class NanHandling { could_be_skipped, skipped, cannot_be_skipped };

// What the command needs of a table. Other formats have no use for it.
struct TableUse {
  std::optional<DType> type = std::nullopt;  // to read the cells as
  NanHandling nan = NanHandling::could_be_skipped;
  bool always_two_axes = false;
};

}  // namespace treefold::cli
