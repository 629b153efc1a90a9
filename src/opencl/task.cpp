#include "opencl/task.hpp"

#include <bit>
#include <cstring>

#include "builtin.hpp"
#include "opencl/operators.hpp"
#include "opencl/user_source.hpp"

namespace treefold::detail::opencl {
namespace {

template <class Bytes, class T>
void put(Bytes& bytes, const T& value) {
  static_assert(sizeof(T) <= sizeof(Bytes));
  std::memcpy(&bytes, &value, sizeof(T));
}

template <class T>
void put_numbers(TfTask& task, const Job& job) {
  const StandardFloatMode mode;
  put(task.identity, identity_of<T>(job));
  put(task.start, job.initial ? value_as<T>(*job.initial) : identity_of<T>(job));
  if (job.factor) put(task.factor, value_as<T>(*job.factor));
  if constexpr (works_in<Family::extremum, T>()) {
    if (compares(job.op)) task.flip = prepare<Family::extremum, T>(job).op.flip;
  }
  if (job.family == Family::truth) task.flip = prepare<Family::truth, bool>(job).op.flip;
}

void put_builtin(TfTask& task, const Job& job, const DeviceFacts& device) {
  visit_dtype(working_type(job), [&]<class T>(Tag<T>) {
    if constexpr (std::is_same_v<T, bool> || works_in<Family::sum, T>()) put_numbers<T>(task, job);
  });
  // Along axes, a count that skips nothing comes with empty lines.
  if (job.op == Op::count && !job.skip_nan) put(task.start, job.average.length);
  if (job.fill) {
    task.fill_bytes = static_cast<long>(size_of(job.out_type));
    std::memcpy(&task.fill, job.fill->data(), task.fill_bytes);
  }
  if (job.family == Family::recurrence) {
    task.starts = job.starts != nullptr ? TF_START_OF_EACH : (job.initial ? TF_START_OF_ALL : TF_NO_START);
  } else {
    task.has_initial = static_cast<long>(job.initial.has_value());
  }
  task.has_factor = static_cast<long>(job.factor.has_value());
  task.skip_nan = static_cast<long>(job.skip_nan);
  task.averaging = static_cast<long>(job.average.how);
  if (device.has_float64) {
    put(task.ddof, job.average.ddof);
  } else {
    put(task.ddof, static_cast<float>(job.average.ddof));
  }
}

void put_users(TfTask& task, const UserSource& source) {
  if (source.start != nullptr) std::memcpy(&task.start, source.start, source.value.bytes);
  task.has_initial = static_cast<long>(source.has_initial);
  if (source.fill == nullptr) return;
  task.fill_bytes = static_cast<long>(source.value.bytes);
  std::memcpy(&task.fill, source.fill, source.value.bytes);
}

bool has_users_operator(const Job& job) { return job.source != nullptr && job.source->op; }

}  // namespace

KernelTask::KernelTask(const Setting& setting, const Job& job, std::optional<ScanKind> kind) : job_(job) {
  const DeviceFacts& device = setting.queue->facts();
  check_contract(device, setting.different_bits, job);
  if (has_users_operator(job)) {
    put_users(arguments_, *job.source);
    work_.accumulator_bytes = static_cast<std::int64_t>(job.source->value.bytes);
  } else {
    put_builtin(arguments_, job, device);
    work_.accumulator_bytes = builtin_operator(job).accumulator_bytes;
  }
  arguments_.keeps_totals = static_cast<long>(job.keeps_totals);
  arguments_.offset = job.offset;
  arguments_.scans = static_cast<long>(kind.has_value());
  arguments_.exclusive = static_cast<long>(kind == ScanKind::exclusive);

  // Each exponential is so much code that a long run would outgrow the instruction cache.
  const std::int64_t fit =
      job.family == Family::log_sum_exp ? 0 : setting.tuning.run_bytes / work_.accumulator_bytes;
  const auto run = static_cast<std::uint64_t>(std::clamp<std::int64_t>(fit, 4, setting.tuning.most_run));
  work_.run_bits = static_cast<int>(std::bit_width(run)) - 1;
  work_.takes_longer_tile_runs =
      !kind && work_.accumulator_bytes <= 4 && job.family == Family::sum && job.source == nullptr;
  work_.touches_memory = kind || job.source == nullptr || job.source->input_count > 0;
}

Recipe KernelTask::recipe(std::string_view geometry, int run_bits, std::optional<Constants> constants) const {
  Recipe recipe;
  recipe.define("TF_RUN_BITS", run_bits);
  recipe.define("TF_RUN", 1 << run_bits);
  recipe.define("TF_MOST_RUN_BITS", most_run_bits);
  recipe.define("TF_CUSTOM_OPERATOR", has_users_operator(job_));
  recipe.define("TF_SPECIALISED", constants.has_value());
  // A small call's program has the scans too, to serve the next call.
  recipe.define("TF_HAS_SCAN", constants ? scans() : has_scan(job_.family) && has_scan(job_.op));
  if (constants) {
    constants->fix("in.dtype", job_.in_type);
    constants->fix("in2.dtype", job_.in2_type);
    constants->fix("out.dtype", job_.out_type);
    constants->fix("per_line.dtype", job_.out_type);
    constants->fix("task.scans", arguments_.scans);
    constants->fix("task.exclusive", arguments_.exclusive);
    constants->fix("task.keeps_totals", arguments_.keeps_totals);
    constants->fix("task.skip_nan", arguments_.skip_nan);
    constants->fix("task.has_factor", arguments_.has_factor);
    constants->fix("task.starts", arguments_.starts);
    constants->fix_if("task.has_initial", arguments_.has_initial, 0);
    constants->fix_if("task.fill_bytes", arguments_.fill_bytes, 0);
    constants->fix_if("task.offset", static_cast<std::int64_t>(arguments_.offset), 0);
  }
  recipe.define("TF_SPECIALISE(call)", constants ? constants->text() : "");
  recipe.include(geometry);
  if (job_.source != nullptr) add_users_source(recipe, *job_.source);
  if (!has_users_operator(job_)) add_builtin_operator(recipe, job_);
  return recipe;
}

}  // namespace treefold::detail::opencl
