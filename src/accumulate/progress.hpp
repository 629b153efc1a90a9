// An accumulator's state: what it computes, on which rows, and their summary. `call` starts each message.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "accumulate/summary.hpp"
#include "treefold/accumulator.hpp"

namespace treefold::detail {

// What the first chunk settles.
struct Form {
  DType in;
  DType out;
  Dims row;   // the extents after the leading one
  Dims axes;  // ascending, from 0

  [[nodiscard]] Dims shape(std::int64_t rows) const;
  [[nodiscard]] Dims result_shape() const { return reduced_shape(shape(1), axes); }
  [[nodiscard]] std::int64_t lines() const { return element_count(result_shape()); }
  // The part of a line that these rows hold. Throws if that is past 64 bits.
  [[nodiscard]] Stretch stretch(std::string_view call, std::int64_t offset, std::int64_t rows) const;
};

// What a variance's second pass knows from its first.
struct FirstPass {
  std::int64_t rows;
  std::shared_ptr<const Bytes> means;  // of the working type, or empty if the array is
};

struct Progress {
  Op op;
  AccumulatorOptions options;
  double ddof = 0;
  std::optional<Form> settled = std::nullopt;
  std::optional<FirstPass> first_pass = std::nullopt;
  std::int64_t rows = 0;
  Summary summary = {};

  // Checks a chunk against the earlier ones, or if it is the first, against the options. `out` is the type
  // that the caller has for results, if any.
  void admit(std::string_view call, DType in, const Dims& shape, std::optional<DType> out);

  // These throw before the first chunk.
  [[nodiscard]] const Form& form(std::string_view call) const;
  [[nodiscard]] Job job(std::string_view call) const;

  // Throws unless the rows start at 0, saying what `needs` that.
  void check_from_start(std::string_view call, std::string_view needs) const;

  // All but the rows, as in "sum of float32 (rows, 3) over axes (0,) into float32".
  [[nodiscard]] std::string description() const;

  // Takes in the summary of the next `more` rows.
  void extend(std::string_view call, std::int64_t more, const Summary& theirs);

  // The same computation with no rows yet.
  [[nodiscard]] Progress fresh_at(std::int64_t offset) const;
};

// Checks what can be checked before any chunk.
Progress start_progress(std::string_view call, Op op, const AccumulatorOptions& options);

// Of two whose rows are adjacent, in either order.
Progress merge_progress(std::string_view call, Progress one, Progress other);

struct AccumulatorAccess {
  static const Progress& progress(const Accumulator& accumulator) { return *accumulator.progress_; }
  static Accumulator of(Progress progress) { return Accumulator(std::move(progress)); }
};

}  // namespace treefold::detail
