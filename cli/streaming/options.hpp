// What the command line says about large files.
#pragma once

#include <optional>
#include <string>

namespace treefold::cli {

struct StreamOptions {
  std::optional<std::string> memory = std::nullopt;  // a size such as 64M
  bool mpi = false;
};

}  // namespace treefold::cli
