#include "formats/target.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "status.hpp"

namespace treefold::cli {
namespace {

constexpr auto format_names = std::to_array<std::string_view>({"npy", "txt", "csv", "tsv"});

OutputFormat format_for(const std::optional<std::string>& path) {
  if (!path) return OutputFormat::txt;
  const std::string ending = lower_case(std::filesystem::path(*path).extension().string());
  for (const std::string_view foreign : {".npz", ".mtx", ".xls", ".xlsx", ".json", ".gz"}) {
    if (ending == foreign)
      fail("-o writes .npy, .csv, .tsv or .txt, not {}; --format allows any name", ending);
  }
  return parse_output_format(ending.empty() ? "" : ending.substr(1)).value_or(OutputFormat::npy);
}

}  // namespace

std::string_view name(OutputFormat format) { return format_names.at(static_cast<std::size_t>(format)); }

std::optional<OutputFormat> parse_output_format(std::string_view name) {
  const auto* found = std::ranges::find(format_names, lower_case(name));
  if (found == format_names.end()) return std::nullopt;
  return static_cast<OutputFormat>(found - format_names.begin());
}

std::optional<TextStyle> Target::text_style() const {
  switch (format ? *format : format_for(path)) {
    case OutputFormat::txt: return TextStyle{' '};
    case OutputFormat::csv: return TextStyle{','};
    case OutputFormat::tsv: return TextStyle{'\t'};
    case OutputFormat::npy: break;
  }
  if (path.value_or("-") != "-" || isatty(STDOUT_FILENO) != 1) return std::nullopt;
  if (format) fail("--format npy is binary; redirect it, or pass -o");
  fail("-o - writes binary .npy; redirect it, or drop -o for text");
}

}  // namespace treefold::cli
