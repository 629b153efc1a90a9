// Where the command line asks for the result to go, and in what format.
#pragma once

#include <optional>
#include <string>

#include "formats/text.hpp"

namespace treefold::cli {

struct Target {
  std::optional<std::string> path = std::nullopt;  // "-" is standard output, as is none

  // None for .npy. Throws where the format would come as a surprise.
  [[nodiscard]] std::optional<TextStyle> text_style() const;
};

}  // namespace treefold::cli
