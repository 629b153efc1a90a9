#include "streaming/stream.hpp"

#include <algorithm>
#include <optional>

#include "io/interruption.hpp"
#include "streaming/arrangement.hpp"
#include "streaming/progress_bar.hpp"
#include "streaming/resources.hpp"
#include "streaming/worker.hpp"

namespace treefold::cli {
namespace {

bool on_any_rank(Team& team, bool condition) {
  return std::ranges::count(team.gather(condition ? "yes" : "no"), "yes") > 0;
}

// The name under which the output file will be written, if there is one. As soon as one rank ends, mpirun may
// kill the others before their handlers run. So any rank removes it on a signal, and all are ready to before
// it exists.
std::string agree_on_temporary_file(const Stream& stream, Team& team) {
  std::string path = team.gather(team.leads() ? stream.destination->temporary_path().native() : "")[0];
  remove_if_interrupted(path);
  team.meet();
  return path;
}

void run_schedule(const Stream& stream, const Schedule& schedule, const Arrangement& arrangement,
                  const ResultSink& sink, Team& team) {
  const Problem& problem = schedule.problem;
  const StoredArray array(stream.source, stream.input, stream.header, problem, arrangement.holds_input);
  const bool prints_as_it_goes =
      team.leads() && !arrangement.holds_result && stream.destination->may_reach_terminal();
  ProgressBar bar(static_cast<double>(problem.in_bytes()) * schedule.plan.passes / team.size(),
                  team.leads() && !prints_as_it_goes);
  // Two readers that take turns defeat the system's read-ahead, which costs a third of a disk's speed.
  const bool one_reader = array.is_pipe() || !stream.input.is_cached();
  const auto [executor, readers] = share_out(stream.executor, stream.placement, problem, one_reader, team);
  Alarm alarm;
  Reader reader(array, schedule, executor, readers, alarm);
  Writer writer(sink, schedule, executor, team, alarm);
  Worker worker(schedule, executor, reader, writer, team);
  schedule.for_each_step([&](const Step& step) {
    worker.take(step);
    if (step.reads())
      bar.advance(static_cast<std::int64_t>(size_in_bytes(problem.in_type, step.box.extents)));
  });
  writer.flush();
}

}  // namespace

void run_stream(const Stream& stream, Team& team) {
  const NpyHeader& header = stream.header;
  stream.computation.check(header.type, header.shape);
  const Problem problem(stream.computation, header.type, header.shape, header.layout);
  const Conditions conditions = {
      .read_in_order = !stream.source.reading([&] { return stream.input.remaining(); }),
      .write_in_order = on_any_rank(team, team.leads() && !stream.destination->can_seek()),
      .on_device = on_any_rank(team, stream.executor.space() != Space::host),
      .ranks = team.size()};
  const Arrangement arrangement = arrange(problem, conditions, stream.budget, stream.source.name());
  const Schedule schedule = {problem, arrangement.plan, team.rank(), team.size(),
                             conditions.write_in_order && team.size() > 1};

  const DType type = problem.result_type;
  const Dims shape = stream.computation.result_shape(header.shape);
  const std::string shared_file = agree_on_temporary_file(stream, team);
  std::optional<Delivery> delivery;
  std::optional<AnyBuffer> held;
  if (team.leads()) delivery.emplace(*stream.destination, type, shape);
  if (team.leads() && arrangement.holds_result) held = allocate_on_host(type, shape);
  if (!conditions.write_in_order) {
    team.meet();
    if (!delivery) delivery.emplace(stream.target.path.value_or(""), shared_file, type, shape);
  }
  const ResultSink sink = [&](std::int64_t first, std::string_view elements) {
    if (held) {
      elements.copy(static_cast<char*>(held->data()) + first * size_of(type), elements.size());
    } else if (delivery) {
      delivery->put(first, elements);
    }
  };
  run_schedule(stream, schedule, arrangement, sink, team);

  if (delivery && !team.leads()) delivery->commit();
  team.meet();
  if (!delivery || !team.leads()) return;
  if (held) delivery->put(0, bytes_of(*held));
  delivery->commit();
}

}  // namespace treefold::cli
