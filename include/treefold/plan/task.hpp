// A checked call as the kernels take it: an operator, a source, a sink, and what lies outside the tree.
#pragma once

#include <cstdint>

#include "treefold/core/average.hpp"

namespace treefold::detail {

template <class Accumulator>
struct Outside {
  // The result of no elements: the initial value if there is one, else the identity.
  Accumulator start;
  // Whether `start` is an initial value, to be added onto every result last of all.
  bool has_initial = false;

  // For scanning a piece of a longer line: one total for each set bit of the piece's offset, smallest block
  // first, at `totals + Offsets::per_line`. The offset must be a multiple of a power of two that is at least
  // the piece's length; any other piece splits into at most 64 that are.
  std::uint64_t offset = 0;
  const Accumulator* totals = nullptr;

  Average average = {};  // of a float sum
};

enum class ScanKind : std::uint8_t { inclusive, exclusive };

template <class OperatorType, class SourceType, class SinkType>
struct Task {
  using Operator = OperatorType;
  using Source = SourceType;
  using Sink = SinkType;
  using Accumulator = typename Operator::Accumulator;

  Operator op;
  Source source;
  Sink sink;
  Outside<Accumulator> outside;
};

}  // namespace treefold::detail
