// Bad data that only a kernel can see. Every back end finds the same fault, the one at the lowest index, and
// reports it in the same words.
#pragma once

#include <cstdint>

#include "treefold/core/index_array.hpp"

namespace treefold::detail {

enum class FaultKind : std::uint8_t {
  none,
  offset_range,  // `limit` is the number of values
  offset_order,  // the offset before
  key,           // the number of groups
  column,        // the number of columns
  run_count,     // the room for results; `value` is the number of runs
};

struct Fault {
  FaultKind kind = FaultKind::none;
  DType dtype = DType::int64;  // of `value`
  const char* call = nullptr;  // a literal, in the host's memory
  std::int64_t index = 0;
  std::int64_t value = 0;
  std::int64_t limit = 0;
};

[[noreturn]] void throw_fault(const Fault& fault);

// What is wrong with one offset, if anything, given the one before it or 0.
TREEFOLD_INLINE Fault offset_fault(const char* call, DType dtype, std::int64_t index, std::int64_t offset,
                                   std::int64_t previous, std::int64_t elements) {
  if (!is_below(offset, elements + 1)) return {FaultKind::offset_range, dtype, call, index, offset, elements};
  if (offset < previous) return {FaultKind::offset_order, dtype, call, index, offset, previous};
  return {};
}

}  // namespace treefold::detail
