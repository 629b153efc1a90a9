// Queues a reduction or a scan along axes.
#include <vector>

#include "opencl/dispatch.hpp"
#include "opencl/task.hpp"

namespace treefold::detail::opencl {
namespace {

// Adds the axes between the slowest and the fastest to the table.
TfAxes described(const Axes& axes, std::vector<TfAxis>& table) {
  const TfAxes list = {axes.size(), plain(axes[0].step), plain(axes.back()), std::ssize(table)};
  for (int axis = axes.size() - 2; axis > 0; --axis) table.push_back(plain(axes[axis]));
  return list;
}

Constants constants_of(const Lines& lines, const Plan& plan) {
  Constants constants;
  constants.fix("geometry.is.side_by_side", plan.side_by_side);
  constants.fix_if("geometry.is.across.rank", lines.across.size(), 1);
  constants.fix_if("geometry.is.along.rank", lines.along.size(), 1);
  constants.fix_if("geometry.is.along.slowest_step.in", lines.along[0].step.in, 1);
  constants.fix_if("geometry.is.along.slowest_step.in2", lines.along[0].step.in2, 1);
  constants.fix_if("geometry.is.along.slowest_step.out", lines.along[0].step.out, 1);
  if (lines.count == 1) {
    constants.fix("geometry.is.count", 1);
    constants.fix("geometry.is.bands", 1);
  }
  if (plan.strategy == Strategy::short_lines) constants.fix("geometry.is.length", lines.length);
  if (plan.strategy == Strategy::tiles) {
    constants.fix_if("geometry.is.pieces", plan.pieces, 1);
    constants.fix("geometry.is.lanes", plan.lanes);
    constants.fix("geometry.is.team", plan.team);
    if (plan.team > 1) constants.fix("geometry.is.row_pitch", plan.row_pitch);
    constants.fix_if("geometry.is.rows", plan.rows, 1);
  }
  return constants;
}

class LineRun {
 public:
  LineRun(const Setting& setting, const KernelTask& task, const Lines& lines)
      : setting_(setting), task_(task), lines_(lines) {
    // Only a compiled kernel knows how many work-items and how much local memory it leaves room for.
    Tuning tuning = setting.tuning;
    while (!prepare(tuning)) tuning.tile_group_size = plan_.rows * plan_.lanes / 2;

    std::vector<TfAxis> table;
    geometry_ = {described(lines.across, table),
                 described(lines.along, table),
                 plain(lines.origin),
                 lines.count,
                 lines.length,
                 static_cast<long>(plan_.side_by_side),
                 plan_.pieces,
                 plan_.lanes,
                 plan_.rows,
                 plan_.team,
                 divide_up(lines.count, plan_.rows),
                 plan_.row_pitch};
    if (!table.empty()) table_ = setting.queue->allocate(table.size() * sizeof(TfAxis), table.data());
  }

  void queue() const {
    if (plan_.pieces == 1) return pass(task_.scans(), nullptr);
    setting_.queue->with_scratch(
        lines_.count * plan_.pieces * task_.work().accumulator_bytes, [&](void* totals) {
          pass(false, totals);
          const int run_bits = plan_.run_bits;
          for (int node_bits = 0; (plan_.pieces - 1) >> node_bits > 0; node_bits += run_bits) {
            const std::int64_t runs = ((plan_.pieces - 1) >> (node_bits + run_bits)) + 1;
            for_each(lines_.count * runs, "tf_join", node_bits, totals);
          }
          if (task_.scans()) pass(true, totals);
        });
  }

 private:
  [[nodiscard]] std::int64_t local_bytes() const {
    return plan_.rows * plan_.row_pitch * task_.work().accumulator_bytes;
  }

  // Returns whether the kernels can run the plan.
  bool prepare(const Tuning& tuning) {
    plan_ = plan_work(lines_, task_.work(), tuning);
    Recipe recipe =
        task_.recipe("lines.cl", plan_.run_bits,
                     plan_.specialised ? std::optional(constants_of(lines_, plan_)) : std::nullopt);
    if (plan_.strategy == Strategy::short_lines) {
      recipe.define("TF_SHARE", plan_.share);
      recipe.include("short_lines.cl");
    } else {
      if (plan_.in_step) recipe.define("TF_IN_STEP", 1);
      recipe.include("join.cl");
      if (plan_.strategy == Strategy::tiles || !plan_.specialised) recipe.include("tiles.cl");
      if (plan_.strategy == Strategy::pieces || !plan_.specialised) recipe.include("pieces.cl");
    }
    program_ = &setting_.queue->program(recipe);
    const auto fits = [&](std::string_view name) {
      const Kernel& kernel = program_->kernel(name);
      return plan_.rows * plan_.lanes <= kernel.max_group_size &&
             local_bytes() + kernel.own_local_bytes <= setting_.queue->facts().local_bytes;
    };
    return plan_.strategy != Strategy::tiles ||
           (fits("tf_reduce_tiles") && (!task_.scans() || fits("tf_scan_tiles")));
  }

  void for_each(std::int64_t items, std::string_view kernel, int node_bits, const void* totals) const {
    task_.with_arguments(plan_.piece_bits, node_bits, totals, [&](const auto&... arguments) {
      setting_.for_each(items, *program_, kernel, arguments..., geometry_, Array{table_.get()});
    });
  }

  // Over every element.
  void pass(bool scans, const void* totals) const {
    if (plan_.strategy == Strategy::short_lines)
      return for_each(divide_up(lines_.count, plan_.share), "tf_short_lines", 0, totals);
    if (plan_.strategy == Strategy::pieces)
      return for_each(lines_.count * plan_.pieces, scans ? "tf_scan_pieces" : "tf_reduce_pieces", 0, totals);
    task_.with_arguments(plan_.piece_bits, 0, totals, [&](const auto&... arguments) {
      setting_.queue->launch(program_->kernel(scans ? "tf_scan_tiles" : "tf_reduce_tiles"),
                             {geometry_.bands * plan_.pieces, plan_.rows * plan_.lanes}, arguments...,
                             geometry_, Array{table_.get()}, LocalBytes{local_bytes()});
    });
  }

  const Setting& setting_;
  const KernelTask& task_;
  const Lines& lines_;
  Plan plan_ = {};
  Program* program_ = nullptr;
  TfLines geometry_ = {};
  OwnedBuffer table_;  // OpenCL keeps it until the kernels are done
};

}  // namespace

void run_lines(const Setting& setting, const Job& job, const Lines& lines, std::optional<ScanKind> kind) {
  const KernelTask task(setting, job, kind);
  LineRun(setting, task, lines).queue();
}

}  // namespace treefold::detail::opencl
