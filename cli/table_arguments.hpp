// The command line's options for text tables. Only arguments.cpp includes this, so that CLI11 is compiled
// once.
#pragma once

#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include "formats/table/options.hpp"

namespace treefold::cli {

inline void add_table_options(CLI::App& command, TableOptions& table) {
  const std::string group = "Text tables";
  const auto add = [&](const std::string& name, const std::string& value, const std::string& help,
                       void (TableOptions::*set)(std::string_view)) {
    return command
        .add_option(name, CLI::callback_t([&table, set](const CLI::results_t& texts) {
                      for (const std::string& text : texts) (table.*set)(text);
                      return true;
                    }),
                    help)
        ->type_name(value)
        ->group(group);
  };
  add("--columns", "LIST", "Names, numbers from 1 and ranges, such as mass,3,5-7 (default: all)",
      &TableOptions::add_columns)
      ->take_all();
  add("--delimiter", "MARK", "A character, or tab, space or none (default: from the first rows)",
      &TableOptions::set_delimiter);
  add("--decimal", "MARK", ". or , for the decimal mark; the other may then part thousands",
      &TableOptions::set_decimal);
  CLI::Option* header =
      command.add_flag_callback("--header", [&] { table.header = true; }, "The first row names the columns");
  header->group(group);
  command.add_flag_callback(
             "--no-header", [&] { table.header = false; }, "Every row is data")
      ->excludes(header)
      ->group(group);
  add("--skip-lines", "N", "Leave out the first N lines", &TableOptions::set_skip_lines);
  add("--drop-lines", "LIST", "Leave out these lines, such as 2,40-", &TableOptions::add_drop_lines)
      ->take_all();
  command.add_flag("--keep-totals", table.keep_totals, "Read rows that are labelled Total")->group(group);
  add("--missing", "TEXT", "A cell that is missing, besides empty ones, NA and the like",
      &TableOptions::add_missing)
      ->take_all();
  add("--comment", "MARK", "What starts a comment, or none (default: #, % and //)",
      &TableOptions::set_comment);
  add("--encoding", "NAME", "As iconv calls it (default: UTF-8, UTF-16 or Windows-1252)",
      &TableOptions::set_encoding);
}

}  // namespace treefold::cli
