#include "formats/target.hpp"

#include <unistd.h>

#include <filesystem>

#include "status.hpp"

namespace treefold::cli {
namespace {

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

std::optional<OutputFormat> parse_output_format(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower == "npy") return OutputFormat::npy;
  if (lower == "txt") return OutputFormat::txt;
  if (lower == "csv") return OutputFormat::csv;
  if (lower == "tsv") return OutputFormat::tsv;
  return std::nullopt;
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
