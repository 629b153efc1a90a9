// Picks the format of a file, and reads it.
#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

#include "formats/npy_header.hpp"
#include "formats/table/options.hpp"
#include "io/input.hpp"
#include "sparse.hpp"
#include "status.hpp"

namespace treefold::cli {

struct Source {
  std::string path;  // "-" is standard input
  TwoByteItems two_byte_items = TwoByteItems::as_named;
  TableOptions table = {};
  TableUse table_use = {};

  // Throws if an option for tables was given. The message lacks the name.
  void check_fits_npy() const;

  // What messages call it.
  [[nodiscard]] std::string name() const { return path == "-" ? "standard input" : path; }

  // Returns `read()`, and puts the name before the message of whatever that throws.
  template <class Read>
  auto reading(const Read& read) const {
    try {
      return read();
    } catch (const std::system_error& error) {
      fail("cannot read {}: {}", name(), error.code().message());
    } catch (const std::runtime_error& error) {
      fail("{}: {}", name(), error.what());
    }
  }
};

// Goes by the first bytes, and leaves them to be read.
bool is_npy(Input& input);

// The source, already open. Messages lack its name.
Array load(Input& input, const Source& source);

// These go by the file's first bytes, not its name. Every message starts with the path, and a table's
// warnings go to standard error.
Array load(const Source& source);          // .npy or a table
Matrix load_matrix(const Source& source);  // the same, of any shape, or Matrix Market

struct MatrixFile {
  Matrix contents;
  bool is_table = false;
};

// As `load_matrix`, but it is left to the caller whether options for tables may go unused.
MatrixFile load_matrix_file(const Source& source);

}  // namespace treefold::cli
