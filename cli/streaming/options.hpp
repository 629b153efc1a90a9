// What the command line says about large files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace treefold::cli {

// How much memory the data may take.
struct Budget {
  std::int64_t bytes = 0;
  bool is_strict = false;  // the default gives way where a pipe leaves no other choice; --memory does not
};

struct StreamOptions {
  std::optional<std::string> memory = std::nullopt;  // a size such as 64M
  bool mpi = false;

  // Throws if `memory` is not a size.
  [[nodiscard]] Budget budget() const;
};

}  // namespace treefold::cli
