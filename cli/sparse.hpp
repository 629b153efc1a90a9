// Sparse matrices that own their arrays.
#pragma once

#include <cstdint>
#include <limits>
#include <variant>
#include <vector>

#include "array.hpp"

namespace treefold::cli {

using SparseIndex = std::int32_t;
inline constexpr std::int64_t max_sparse_extent = std::numeric_limits<SparseIndex>::max();

struct SparseMatrix {
  AnyBuffer offsets;  // of 32 bits if they fit, else of 64
  AnyBuffer columns;
  AnyBuffer values;
  Dims shape;

  [[nodiscard]] CsrMatrix view() const { return csr(offsets, columns, values, shape); }
};

using Matrix = std::variant<Array, SparseMatrix>;

template <class T>
struct Entry {
  SparseIndex row;
  SparseIndex column;
  T value;
};

// Puts each row's entries in column order. Zeros stay, and so do repeats, in their order. Every entry must
// lie within `shape`. T is int64_t, uint64_t, double or complex<double>.
template <class T>
SparseMatrix compress(std::vector<Entry<T>> entries, const Dims& shape);

SparseMatrix copy_to_device(const Executor& executor, const SparseMatrix& on_host);

}  // namespace treefold::cli
