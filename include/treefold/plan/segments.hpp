// Where ragged lines lie. Segments, runs of keys, scattered groups and sparse rows all come down to this.
// Plain data, the same for every back end.
#pragma once

#include <cstdint>

#include "treefold/core/fault.hpp"
#include "treefold/core/statistics.hpp"
#include "treefold/plan/lines.hpp"
#include "treefold/plan/task.hpp"

namespace treefold::detail {

// How a back end shares out some segments, worked out once and kept. It serves one size of piece.
struct Schedule {
  const void* memory = nullptr;
  int piece_items = 0;
};

// Segment s holds the elements from offsets[s] up to offsets[s + 1], and is a line for each feature.
struct Segments {
  const char* call = nullptr;  // for faults
  IndexArray offsets = {};
  std::int64_t count = 0;
  const std::int64_t* count_at = nullptr;  // if not null, the count is the lesser of the two
  std::int64_t elements = 0;               // no offset may be past this
  bool trusted = false;                    // whether the offsets need no checking
  bool reversed = false;                   // of a scan: each segment is flipped

  IndexArray order = {};  // if there is one, element e is the value at order[e]
  // Of a product: element e is multiplied by the second input at columns[e], which is yet to be checked.
  IndexArray columns = {};
  std::int64_t column_count = 0;

  Offsets origin = {};
  Offsets along = {};  // from a value to the next; `out` is for a scan, and `in2` from a column to the next
  Offsets next = {};   // from a segment to the next, for a reduction's `out` and the means in its `in2`
  Axis features = {1, {}};

  Schedule schedule = {};

  // Only on the device that has the arrays.
  [[nodiscard]] TREEFOLD_INLINE std::int64_t true_count() const {
    return count_at != nullptr && *count_at < count ? *count_at : count;
  }
  [[nodiscard]] TREEFOLD_INLINE Fault column_fault(std::int64_t element) const {
    return {FaultKind::column, columns.dtype, call, element, columns[element], column_count};
  }
};

// Segments take the sources that lines do. A second input is read through `columns` if it is a product's, and
// otherwise has one value for each line, as a variance's means do.
template <class Source>
inline constexpr bool is_sparse_product = false;
template <class First, class Second>
inline constexpr bool is_sparse_product<Mapped<Multiply, First, Second>> = true;

template <class Source>
inline constexpr bool has_line_input = false;
template <class Function, class First, class Second>
inline constexpr bool has_line_input<Mapped<Function, First, Second>> =
    Mapped<Function, First, Second>::has_second && !std::is_same_v<Function, Multiply>;

}  // namespace treefold::detail
