// `treefold matvec`.
#pragma once

#include <optional>
#include <string>

#include "formats/destination.hpp"
#include "formats/table/options.hpp"
#include "placement.hpp"
#include "status.hpp"
#include "treefold/core/dtype.hpp"

namespace treefold::cli {

struct Product {
  std::string matrix;                                // a path, or "-" for standard input
  std::optional<std::string> vector = std::nullopt;  // the same; with none, all ones
  std::optional<DType> dtype = std::nullopt;
  bool transpose = false;
  bool bfloat16 = false;    // what the 2-byte items of either file are
  TableOptions table = {};  // for the matrix if that is a table, and else for the vector
};

Status multiply(const Product& product, const Placement& placement, const Target& output);

}  // namespace treefold::cli
