// The ways in which a call can divide its values into segments, and the checks that turn each into Segments.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <variant>

#include "treefold/grouping.hpp"
#include "treefold/plan/call.hpp"
#include "treefold/plan/job.hpp"
#include "treefold/plan/segments.hpp"

namespace treefold::detail {

struct ByOffsets {
  AnyConstView offsets;
};

struct ByRuns {
  AnyConstView keys;
  // Of a reduction.
  std::optional<AnyView> out_keys = std::nullopt;
  std::optional<AnyView> run_count = std::nullopt;
};

struct ByKeys {
  AnyConstView keys;
  bool drop_out_of_range;
};

struct ByGrouping {
  const Grouping* grouping;
};

using Division = std::variant<ByOffsets, ByRuns, ByKeys, ByGrouping>;

enum class Direction : std::uint8_t { forwards, backwards };

struct SegmentCall {
  const char* name;  // a literal
  const Executor& executor;
  const Division& division;
  Argument values;
  Argument out;
  std::optional<Direction> scan;
};

// `values` is the array that the segments lie in.
using RunSegments = std::function<void(const Segments& segments, const void* values)>;

enum class Values : std::uint8_t {
  stay,
  may_move,  // to a sorted copy, which saves a gather
};

// Checks the call, finds the segments, and calls `run` if there are any results: once, unless the features'
// axes will not merge.
void for_segments(const SegmentCall& call, Values values, const RunSegments& run);

// Both run a job that has all but its input.
void reduce_segments(Job job, const SegmentCall& call, Values values);
void scan_segments(Job job, const SegmentCall& call, ScanKind kind);

}  // namespace treefold::detail
