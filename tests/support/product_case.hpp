// One matrix-vector product, as plain data, with its input and its right answer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "support/array.hpp"
#include "support/case.hpp"
#include "support/coefficient.hpp"
#include "support/lengths.hpp"

namespace treefold::test {

enum class Matrix : std::uint8_t {
  dense,
  csr,
  plan,            // with no transpose prepared
  plan_both_ways,  // with it
};
inline constexpr std::array sparse_forms = {Matrix::csr, Matrix::plan, Matrix::plan_both_ways};

struct ProductCase {
  Matrix matrix = Matrix::dense;
  bool transpose = false;
  DType type = float32;                        // of the entries
  std::optional<DType> x_type = std::nullopt;  // both are the same by default
  std::optional<DType> y_type = std::nullopt;
  Dims shape = {};  // of a dense matrix, before any transpose

  // Of a sparse one. Its columns are unsorted and may repeat, and a few of them have many of the entries.
  Lengths rows = {};
  std::int64_t columns = 0;
  std::int64_t spare = 0;  // entries at each end that are in no row, and whose columns are out of range
  DType offset_type = int32;
  DType column_type = int32;

  Coefficient alpha = {1};
  Coefficient beta = {0};

  Layout layout = {};        // of the entries
  Layout index_layout = {};  // of the offsets and the columns
  Layout x_layout = {};
  Layout y_layout = {};
  Margins margins = Margins::guarded;

  Flavour flavour = Flavour::ordinary;
  std::uint64_t seed = 1;
};

std::string describe(const ProductCase& call);

struct ProductInput {
  Dims shape;
  Array entries;
  Array x;
  Array y;  // before the call
  Array offsets = {int32, {0}};
  Array columns = {int32, {0}};
};

// The committed digests depend on these values.
ProductInput make_product_input(const ProductCase& call);

// The types and the shape are those of the input.
Array product_reference(const ProductCase& call, const ProductInput& input);

}  // namespace treefold::test
