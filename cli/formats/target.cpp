#include "formats/target.hpp"

#include <unistd.h>

#include "status.hpp"

namespace treefold::cli {

std::optional<TextStyle> Target::text_style() const {
  if (!path) return TextStyle{};
  if (path == "-" && isatty(STDOUT_FILENO) == 1)
    fail("-o - writes binary .npy; redirect it, or drop -o for text");
  for (const std::string_view ending : {".txt", ".csv", ".tsv", ".npz", ".mtx"}) {
    if (path->ends_with(ending))
      fail("-o writes .npy, not {}; for text, drop -o and redirect the output", ending);
  }
  return std::nullopt;
}

}  // namespace treefold::cli
