// Takes a schedule's steps: the part of streaming that calls the library.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "streaming/reader.hpp"
#include "streaming/writer.hpp"
#include "treefold/accumulator.hpp"

namespace treefold::cli {

class Worker {
 public:
  Worker(const Schedule& schedule, Executor executor, Reader& reader, Writer& writer, Team& team);

  void take(const Step& step);

 private:
  void work_on_chunk(const Step& step, const AnyView& chunk);
  void split(const Box& strands, std::int64_t row);
  void merge();
  void finish(const Box& panel);

  [[nodiscard]] Accumulator starting_at(std::int64_t row, const Box& box) const;
  [[nodiscard]] AnyView strand_of(const AnyView& chunk, std::int64_t strand) const;

  const Problem& problem_;
  const Plan& plan_;
  Executor executor_;
  Reader& reader_;
  Writer& writer_;
  Team& team_;
  AxisList accumulated_axes_;  // the cut, the rest of the lines' axes, and then those across
  AccumulatorOptions options_;
  Op first_op_;
  std::optional<Accumulator> means_;
  Accumulator lines_;                 // the panel so far
  std::vector<Accumulator> strands_;  // where the plan merges
};

}  // namespace treefold::cli
