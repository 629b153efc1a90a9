// Where the command line asks for the result to go, and in what format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/text.hpp"

namespace treefold::cli {

enum class OutputFormat { npy, txt, csv, tsv };

std::string_view name(OutputFormat format);
// In either case.
std::optional<OutputFormat> parse_output_format(std::string_view name);

struct Target {
  std::optional<std::string> path = std::nullopt;     // "-" is standard output, as is none
  std::optional<OutputFormat> format = std::nullopt;  // with none, the path decides

  // None for .npy. Throws where the format would come as a surprise.
  [[nodiscard]] std::optional<TextStyle> text_style() const;
};

}  // namespace treefold::cli
