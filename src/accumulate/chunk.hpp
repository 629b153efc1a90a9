// The work on one chunk, which any back end does with its ordinary kernels: a call for each block.
#pragma once

#include <optional>
#include <string_view>

#include "accumulate/progress.hpp"

namespace treefold::detail {

// It has been admitted.
struct Chunk {
  std::string_view call;
  const Executor& executor;
  AnyConstView in;
  std::optional<AnyConstView> factors = std::nullopt;  // of a dot product, with the shape of `in`
};

// The summary of the chunk alone, as the next rows of `progress`.
Summary summarize(const Progress& progress, const Chunk& chunk);

// Throws unless the accumulator's lines can be scanned from the chunk into `out`.
void check_chunk_scan(const Progress& progress, const Chunk& chunk, const AnyView& out);

// `progress` has all the rows before the chunk, and `own` is what `summarize` gave.
void scan_chunk(const Progress& progress, const Chunk& chunk, const Summary& own, const AnyView& out,
                ScanKind kind);

// Changes no bit, but for those of a NaN.
void copy_array(const Executor& executor, const AnyConstView& from, const AnyView& to);

// Calls `queue` with the bytes in memory of the executor's, which lasts for the work that it queues.
void with_uploaded(const Executor& executor, std::span<const std::byte> bytes,
                   const std::function<void(const void*)>& queue);

}  // namespace treefold::detail
