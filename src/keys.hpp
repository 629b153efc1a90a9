// What a back end does with keys, to turn them into segments.
#pragma once

#include <cstdint>

#include "treefold/plan/segments.hpp"

namespace treefold::detail {

// Finds the runs of equal keys. If there are more than `room`, that is a fault, and nothing past it is
// written.
struct RunSearch {
  const char* call;
  IndexArray keys;
  std::int64_t elements;  // may be 0
  std::int64_t room;
  IndexOutput offsets;   // room + 1 of them, of which one more than the runs are written
  IndexOutput run_keys;  // `room` of them, if there is an array
  std::int64_t* count;
};

// A stable sort of elements by key, which leaves those that it drops at the end.
struct KeySort {
  const char* call;
  IndexArray keys;
  std::int64_t elements;   // may be 0
  std::int64_t groups;     // likewise
  FaultKind out_of_range;  // what such a key is: `none` to drop it
  // Both are dense, and have one type: int32 if that can hold both of those numbers, or int64.
  IndexOutput offsets;  // groups + 1 of them
  IndexOutput order;    // the elements' indices, sorted

  // If not null, dense items of 4 bytes, which go to `order` in place of their indices. Its type is then
  // int32.
  const void* carried = nullptr;

  // To transpose a matrix, whose offsets are checked first unless they are trusted. Elements outside its rows
  // have no group, and are no fault. `sorted_rows`, like `order`, gets the row of each element that has a
  // group.
  const Segments* rows = nullptr;
  IndexOutput sorted_rows = {};
};

// The most values, segments or groups, so that no count or size in bytes overflows.
inline constexpr std::int64_t max_ragged_extent = std::int64_t{1} << 55;

// For indices and offsets up to `highest`.
constexpr DType index_type_for(std::int64_t highest) {
  return highest <= INT32_MAX ? DType::int32 : DType::int64;
}

}  // namespace treefold::detail
