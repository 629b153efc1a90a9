// The search starts from the chunks that are contiguous in the input, in the result or in a line, and from
// those that hold one row of every strand. It doubles one extent at a time for as long as that pays. So
// extents are whole axes or powers of two, which suit an accumulator best.
#include "streaming/plan.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "streaming/estimate.hpp"

namespace treefold::cli {
namespace {

// Whether a chunk is one run of an array whose axes, slowest first, are `axes`.
bool is_contiguous(const Dims& chunk, const Dims& shape, const AxisList& axes) {
  const int* thick = std::ranges::find_if(axes, [&](int axis) { return chunk[axis] > 1; });
  return thick == axes.end() ||
         std::all_of(thick + 1, axes.end(), [&](int axis) { return chunk[axis] == shape[axis]; });
}

// Whether the plan passes through a dense array from its start to its end.
bool goes_in_order(const Plan& plan, const Dims& chunk, const Dims& shape, Layout layout) {
  AxisList loops = plan.panel_axes;
  for (const int axis : plan.strand_axes) loops.push_back(axis);
  if (plan.cut) loops.push_back(*plan.cut);
  const Dims strides = dense_strides(shape, layout);
  std::int64_t outer_stride = element_count(shape);
  for (const int axis : loops) {
    if (chunk[axis] < shape[axis] && strides[axis] > std::exchange(outer_stride, strides[axis])) return false;
  }
  return is_contiguous(chunk, shape, slowest_first(shape.size(), layout));
}

struct Candidate {
  Plan plan;
  std::int64_t busy_ranks = 0;

  [[nodiscard]] bool beats(const std::optional<Candidate>& other) const {
    if (!other) return true;
    return busy_ranks != other->busy_ranks ? busy_ranks > other->busy_ranks
                                           : plan.slowdown < other->plan.slowdown;
  }
};

class Search {
 public:
  Search(const Problem& problem, const Conditions& conditions, bool ranks_share_lines)
      : problem_(problem), conditions_(conditions), ranks_share_lines_(ranks_share_lines) {}

  [[nodiscard]] std::optional<Candidate> grown_from(const Dims& seed) const {
    std::optional<Candidate> best = assess(seed);
    for (bool grew = best.has_value(); grew;) {
      grew = false;
      const Dims base = best->plan.chunk;
      for (int axis = 0; axis < problem_.rank(); ++axis) {
        const std::int64_t room = problem_.shape[axis] - base[axis];
        if (room == 0) continue;
        Dims chunk = base;
        chunk[axis] += std::min(base[axis], room);
        if (const auto next = assess(chunk); next && next->beats(best)) {
          best = next;
          grew = true;
        }
      }
    }
    return best;
  }

 private:
  [[nodiscard]] Plan plan_for(const Dims& chunk) const {
    Plan plan;
    plan.chunk = chunk;
    plan.ranks_share_lines = ranks_share_lines_;
    const bool follow_result = conditions_.write_in_order && !conditions_.read_in_order;
    for (const int axis :
         slowest_first(problem_.rank(), follow_result ? Layout::row_major : problem_.layout)) {
      if (!problem_.along[axis]) plan.panel_axes.push_back(axis);
    }
    for (int axis = 0; axis < problem_.rank(); ++axis) {
      if (problem_.along[axis] && chunk[axis] < problem_.shape[axis]) plan.cut = axis;
    }
    for (int axis = 0; axis < plan.cut.value_or(0); ++axis) {
      if (!problem_.along[axis]) continue;
      plan.strand_axes.push_back(axis);
      plan.strands *= chunk[axis];
    }
    if (plan.cut && (problem_.is_scan() ? plan.merges() : problem_.takes_two_passes())) plan.passes = 2;
    return plan;
  }

  [[nodiscard]] bool is_allowed(const Plan& plan) const {
    if (ranks_share_lines_ && !plan.cut) return false;
    if (!is_contiguous(plan.chunk, problem_.shape, plan.strand_axes)) return false;
    const bool backwards = plan.cut && problem_.computation.reverse;
    if (conditions_.read_in_order &&
        (backwards || plan.passes > 1 || !goes_in_order(plan, plan.chunk, problem_.shape, problem_.layout)))
      return false;
    if (conditions_.write_in_order &&
        (backwards || !goes_in_order(plan, problem_.result_extents(plan.chunk),
                                     problem_.result_extents(problem_.shape), Layout::row_major)))
      return false;
    // No budget is too small for one element at a time.
    return element_count(plan.chunk) == 1 ||
           memory_needed(problem_, plan, conditions_) <= static_cast<double>(conditions_.budget);
  }

  [[nodiscard]] std::optional<Candidate> assess(const Dims& chunk) const {
    Plan plan = plan_for(chunk);
    if (!is_allowed(plan)) return std::nullopt;
    const std::int64_t units = plan.cut && ranks_share_lines_
                                   ? problem_.shape[*plan.cut]
                                   : Tiling{whole_box(problem_.shape), chunk, plan.panel_axes}.count();
    const double largest_share =
        static_cast<double>(divide_up(units, conditions_.ranks)) / static_cast<double>(units);
    plan.slowdown = slowdown(problem_, plan, conditions_) * largest_share;
    return Candidate{plan, std::min<std::int64_t>(units, conditions_.ranks)};
  }

  const Problem& problem_;
  const Conditions& conditions_;
  bool ranks_share_lines_;
};

std::vector<Dims> seeds(const Problem& problem) {
  const AxisList row_major = slowest_first(problem.rank(), Layout::row_major);
  AxisList line;
  for (const int axis : row_major) {
    if (problem.along[axis]) line.push_back(axis);
  }
  Dims one_element = problem.shape;
  std::ranges::fill(one_element, 1);
  std::vector<Dims> found = {one_element};
  for (const AxisList& axes : {slowest_first(problem.rank(), problem.layout), row_major, line}) {
    Dims chunk = one_element;
    for (int place = axes.size() - 1; place >= 0; --place) {
      chunk[axes[place]] = problem.shape[axes[place]];
      if (std::ranges::find(found, chunk) == found.end()) found.push_back(chunk);
    }
  }
  for (const int cut : line) {
    found.push_back(one_element);
    for (const int axis : line) found.back()[axis] = axis == cut ? 1 : problem.shape[axis];
  }
  return found;
}

}  // namespace

std::optional<Plan> make_plan(const Problem& problem, const Conditions& conditions) {
  std::optional<Candidate> best;
  for (const bool ranks_share_lines : {false, true}) {
    if (ranks_share_lines && conditions.ranks == 1) break;
    const Search search(problem, conditions, ranks_share_lines);
    for (const Dims& seed : seeds(problem)) {
      if (const auto found = search.grown_from(seed); found && found->beats(best)) best = found;
    }
  }
  return best ? std::optional(best->plan) : std::nullopt;
}

}  // namespace treefold::cli
