#include "streaming/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "streaming/tuning.hpp"

namespace treefold::cli {
namespace {

double bytes_in(DType type, const Dims& extents) {
  return static_cast<double>(element_count(extents)) * static_cast<double>(size_of(type));
}

// The most that one line's unfinished total takes.
double total_bytes(const Problem& problem) {
  const Op op = problem.computation.op;
  const auto number = std::max({size_of(problem.in_type), size_of(problem.result_type), sizeof(float)});
  const bool is_one_number = detail::has_scan(op) && op != Op::logsumexp;
  return static_cast<double>(is_one_number ? number : number + 16);
}

double accumulators_bytes(const Problem& problem, const Plan& plan) {
  const auto lines = static_cast<double>(problem.lines_in(plan.chunk));
  if (!plan.cut) return problem.takes_two_passes() ? lines * total_bytes(problem) : 0;
  const double length = static_cast<double>(element_count(problem.shape)) /
                        static_cast<double>(problem.lines_in(problem.shape));
  // From the start of a line there is a total for each bit of the length, and from elsewhere two. A call
  // builds the next state beside the last, and a merge between ranks holds several more.
  const double totals = std::log2(length) + 1;
  const double states = (plan.merges() ? 2.0 * static_cast<double>(plan.strands) + 2 : 0) +
                        (plan.ranks_share_lines ? 10 : 0) + (problem.takes_two_passes() ? 3 : 2);
  return states * totals * lines * total_bytes(problem) +
         static_cast<double>(plan.strands - 1) * tuning::accumulator_bytes;
}

// Of moving one chunk of a dense array, by calls that may pass through gaps of up to `longest_gap` bytes.
double transfer_cost(const Dims& chunk, const Dims& shape, Layout layout, DType type, double call_cost,
                     double longest_gap) {
  const AxisList axes = slowest_first(shape.size(), layout);
  auto stride = static_cast<double>(size_of(type));
  double span = stride;
  double run = stride;
  double calls = 1;
  for (int place = axes.size() - 1; place >= 0; --place) {
    const auto extent = static_cast<double>(chunk[axes[place]]);
    if (run == stride) run *= extent;
    if (calls == 1 && stride - span <= longest_gap) {
      span += stride * (extent - 1);
    } else {
      calls *= extent;
    }
    stride *= static_cast<double>(shape[axes[place]]);
  }
  const double wanted = bytes_in(type, chunk);
  return calls * call_cost + wanted + (calls * span - wanted) * tuning::gap_byte_cost +
         wanted / run * tuning::sieved_run_cost;
}

}  // namespace

double memory_needed(const Problem& problem, const Plan& plan, const Conditions& conditions) {
  const double chunk = bytes_in(problem.in_type, plan.chunk);
  const double piece = bytes_in(problem.result_type, problem.result_extents(plan.chunk));
  const double buffers = tuning::input_slots * chunk + tuning::result_slots * piece;
  // Part of a line of several axes may be rearranged in a copy.
  const double copies = plan.cut && problem.along.count() > 1 ? chunk + piece : 0;
  return buffers * (conditions.on_device ? 2 : 1) + copies + accumulators_bytes(problem, plan);
}

double slowdown(const Problem& problem, const Plan& plan, const Conditions& conditions) {
  const double chunk_bytes = bytes_in(problem.in_type, plan.chunk);
  const auto strands = static_cast<double>(plan.strands);
  const double calls = plan.strands > 1 ? strands * tuning::calls_per_strand : 1;
  const double totals = plan.cut ? calls * static_cast<double>(problem.lines_in(plan.chunk)) : 0;
  const double pass = tuning::chunk_cost + totals * tuning::total_cost +
                      calls * (conditions.on_device ? tuning::device_call_cost : tuning::cpu_call_cost) +
                      transfer_cost(plan.chunk, problem.shape, problem.layout, problem.in_type,
                                    tuning::read_cost, tuning::longest_gap_read);
  double cost = bytes_in(problem.in_type, problem.shape) / chunk_bytes * plan.passes * pass;

  const Dims piece = problem.result_extents(plan.chunk);
  const Dims result = problem.result_extents(problem.shape);
  cost += bytes_in(problem.result_type, result) / bytes_in(problem.result_type, piece) *
          transfer_cost(piece, result, Layout::row_major, problem.result_type, tuning::write_cost, 0);

  if (plan.ranks_share_lines) {
    auto merges = static_cast<double>(Tiling{whole_box(problem.shape), plan.chunk, plan.panel_axes}.count());
    for (const int axis : plan.strand_axes) merges *= static_cast<double>(problem.shape[axis]);
    cost += merges * conditions.ranks * tuning::message_cost;
  }
  const double doublings = std::log2(1 + chunk_bytes / tuning::cached_chunk_bytes);
  return cost * (1 + tuning::cost_of_doubling * doublings) / bytes_in(problem.in_type, problem.shape);
}

}  // namespace treefold::cli
