#include "streaming/schedule.hpp"

#include <algorithm>

namespace treefold::cli {
namespace {

// Where a rank's share of `count` things starts. The first ranks have one more.
std::int64_t share_start(std::int64_t count, int rank, int ranks) {
  return count / ranks * rank + std::min<std::int64_t>(rank, count % ranks);
}

// Boxes are counted from where their lines start, which for a reverse scan is the array's end.
class Walk {
 public:
  Walk(const Schedule& schedule, const std::function<void(const Step&)>& take)
      : schedule_(schedule), problem_(schedule.problem), plan_(schedule.plan), take_(take) {}

  void all_panels() const {
    const Tiling panels = {whole_box(problem_.shape), plan_.chunk, plan_.panel_axes};
    const std::int64_t count = panels.count();
    const int rank = schedule_.rank;
    const int ranks = schedule_.ranks;
    if (plan_.ranks_share_lines) {
      for (std::int64_t index = 0; index < count; ++index) panel(panels[index]);
    } else if (schedule_.takes_turns) {
      // Dealt out one by one, so that no rank waits long for its turn.
      for (std::int64_t first = 0; first < count; first += ranks) {
        take_({Action::begin_turns});
        if (first + rank < count) panel(panels[first + rank]);
        take_({Action::end_turns});
      }
    } else {
      const std::int64_t end = share_start(count, rank + 1, ranks);
      for (std::int64_t index = share_start(count, rank, ranks); index < end; ++index) panel(panels[index]);
    }
  }

 private:
  void panel(const Box& lines) const {
    if (!plan_.cut) return take_({Action::compute, lines});
    take_({Action::begin_lines, lines});
    pass(lines, *plan_.cut);
    if (problem_.takes_two_passes()) {
      take_({Action::begin_second_pass, lines});
      pass(lines, *plan_.cut);
    }
    if (!problem_.is_scan() && (!plan_.ranks_share_lines || schedule_.rank == 0))
      take_({Action::finish_lines, lines});
  }

  void pass(Box lines, int cut) const {
    const std::int64_t rows = problem_.shape[cut];
    if (plan_.ranks_share_lines) {
      lines.start[cut] = share_start(rows, schedule_.rank, schedule_.ranks);
      lines.extents[cut] = share_start(rows, schedule_.rank + 1, schedule_.ranks) - lines.start[cut];
    }
    const Tiling batches = {lines, plan_.chunk, plan_.strand_axes};
    for (std::int64_t index = 0, count = batches.count(); index < count; ++index) {
      const Box strands = batches[index];
      if (!plan_.merges()) {
        chunks(problem_.is_scan() ? Action::scan : Action::add, strands, cut);
        continue;
      }
      std::int64_t strands_before = 0;
      for (const int axis : plan_.strand_axes)
        strands_before = strands_before * problem_.shape[axis] + strands.start[axis];
      take_({Action::split, strands, strands_before * rows + strands.start[cut]});
      chunks(Action::add, strands, cut);
      take_({Action::merge, strands});
      if (!problem_.is_scan()) continue;
      const bool in_turns = plan_.ranks_share_lines && schedule_.takes_turns;
      if (in_turns) take_({Action::begin_turns});
      chunks(Action::scan, strands, cut);
      if (in_turns) take_({Action::end_turns});
    }
  }

  // They end at multiples of the plan's extent, wherever the share starts.
  void chunks(Action action, Box box, int cut) const {
    const std::int64_t end = box.start[cut] + box.extents[cut];
    for (; box.start[cut] < end; box.start[cut] += box.extents[cut]) {
      box.extents[cut] = std::min(plan_.chunk[cut] - box.start[cut] % plan_.chunk[cut], end - box.start[cut]);
      take_({action, in_array(box)});
    }
  }

  [[nodiscard]] Box in_array(Box box) const {
    for (int axis = 0; axis < problem_.rank(); ++axis) {
      if (problem_.computation.reverse && problem_.along[axis])
        box.start[axis] = problem_.shape[axis] - box.start[axis] - box.extents[axis];
    }
    return box;
  }

  const Schedule& schedule_;
  const Problem& problem_;
  const Plan& plan_;
  const std::function<void(const Step&)>& take_;
};

}  // namespace

void Schedule::for_each_step(const std::function<void(const Step&)>& take) const {
  Walk(*this, take).all_panels();
}

}  // namespace treefold::cli
