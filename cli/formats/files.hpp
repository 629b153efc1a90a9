// Picks the format of a file, and reads or writes it.
#pragma once

#include <optional>
#include <string>

#include "formats/npy_header.hpp"
#include "io/output.hpp"
#include "sparse.hpp"

namespace treefold::cli {

struct Source {
  std::string path;  // "-" is standard input
  TwoByteItems two_byte_items = TwoByteItems::as_named;

  // What messages call it.
  [[nodiscard]] std::string name() const { return path == "-" ? "standard input" : path; }
};

// Both go by the file's first bytes, not its name. Every message starts with the path.
Array load(const Source& source);          // .npy
Matrix load_matrix(const Source& source);  // .npy, of any shape, or Matrix Market

class Destination {
 public:
  // .npy to a path ("-" is standard output), or with none, text to standard output. It is made before the
  // work, so that a path that cannot be written costs no wait.
  explicit Destination(const std::optional<std::string>& path);

  void save(const AnyBuffer& on_host) const;

 private:
  bool as_text_;
  Output output_;
};

}  // namespace treefold::cli
