#include "commands/compute.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "formats/npy.hpp"
#include "streaming/stream.hpp"

namespace treefold::cli {
namespace {

// All that ranks must have in common. They may differ in where they run.
std::string common_arguments(const Source& source, const Computation& computation, const Target& target,
                             const StreamOptions& streaming) {
  std::string text = formatted("{} {} --op {}", computation.algorithm == Algorithm::scan ? "scan" : "reduce",
                               source.path, treefold::name(computation.op));
  if (computation.axes) text += " --axis " + to_string(*computation.axes);
  if (computation.dtype) text += formatted(" --dtype {}", treefold::name(*computation.dtype));
  if (computation.initial) text += " --initial " + *computation.initial;
  if (computation.ddof != 0) text += formatted(" --ddof {}", computation.ddof);
  if (computation.skip_nan) text += " --skip-nan";
  if (computation.keepdims) text += " --keepdims";
  if (computation.exclusive) text += " --exclusive";
  if (computation.reverse) text += " --reverse";
  if (source.two_byte_items != TwoByteItems::as_named) text += " --bf16";
  if (streaming.memory) text += formatted(" --memory {}", streaming.budget().bytes);
  if (target.path) text += " -o " + *target.path;
  if (target.format) text += formatted(" --format {}", name(*target.format));
  return '`' + text + '`';
}

std::string describe(const NpyHeader& header) {
  return formatted("{}{}{}", header.byte_order == std::endian::big ? "big-endian " : "",
                   cli::describe(header.type, header.shape),
                   header.layout == Layout::column_major ? " in Fortran order" : "");
}

// Asked before the file is opened, since opening a FIFO waits for its writer.
void check_can_be_shared(const Source& source) {
  std::error_code ignored;  // opening the file will report it
  if (source.path == "-" || std::filesystem::is_other(source.path, ignored))
    fail("--mpi: each rank reads its own share of a .npy file, so {} will not do; save it to one",
         source.name());
}

// Open MPI makes every rank's standard output a terminal, wherever mpirun's own goes. So binary output must
// not ask.
Target under_mpirun(Target target) {
  const bool is_binary_to_stdout = target.path ? target.path == "-" : target.format == OutputFormat::npy;
  if (is_binary_to_stdout && isatty(STDOUT_FILENO) == 1) target.path = "/dev/stdout";
  return target;
}

bool fits(const NpyHeader& header, const Computation& computation, const Budget& budget) {
  const std::size_t result_bytes =
      size_in_bytes(computation.result_type(header.type), computation.result_shape(header.shape));
  const auto room = static_cast<std::size_t>(std::min(budget.bytes, machine_memory() / 2));
  return size_in_bytes(header.type, header.shape) + result_bytes <= room;
}

// A table's names, if the result's last axis is still its columns.
ColumnNames columns_of_result(const Array& in, const Computation& computation) {
  const int rank = in.storage.shape().size();
  if (rank == 1) return in.columns.size() == 1 ? in.columns : ColumnNames{};
  if (rank != 2 || !computation.axes) return {};
  const bool down_columns = computation.axes == Dims{0} || computation.axes == Dims{-2};
  return computation.algorithm == Algorithm::scan || down_columns ? in.columns : ColumnNames{};
}

}  // namespace

Status compute(const Source& source, const Computation& computation, const Placement& placement,
               const Target& target, const StreamOptions& streaming) {
  return Team::run(streaming.mpi, [&](Team& team) {
    const Budget budget = streaming.budget();
    team.check_same("the arguments", common_arguments(source, computation, target, streaming));
    if (streaming.mpi) check_can_be_shared(source);
    std::optional<Destination> opened;
    const Destination* destination =
        team.leads() ? &opened.emplace(streaming.mpi ? under_mpirun(target) : target) : nullptr;
    // A device that is named is refused before any reading. What `auto` means depends on the file.
    const bool is_auto = placement.device == "auto";
    const Executor executor =
        is_auto ? on_cpu({.threads = placement.threads.value_or(0)}) : executor_for(placement);
    const auto in_one_call = [&](const auto& read) {
      if (destination == nullptr) return;
      const Array in = source.reading(read);
      destination->save(computation.run(is_auto ? executor_for(placement) : executor, in),
                        columns_of_result(in, computation));
    };

    Input input = source.reading([&] { return Input(source.path); });
    if (!source.reading([&] { return is_npy(input); })) {
      if (streaming.mpi)
        fail("--mpi: each rank reads its own share of a .npy file, and {} is not one", source.name());
      return in_one_call([&] { return load(input, source); });
    }
    const NpyHeader header = source.reading([&] {
      source.check_fits_npy();
      return read_npy_header(input, source.two_byte_items);
    });
    team.check_same("what " + source.name() + " holds", describe(header));
    if (element_count(header.shape) == 0 || (team.size() == 1 && fits(header, computation, budget)))
      return in_one_call([&] { return read_npy_elements(input, header); });
    run_stream({source, input, header, computation, placement, executor, target, destination, budget}, team);
  });
}

Status refuse_on_all_ranks(const std::string& message) {
  return Team::run(true, [&](Team&) { fail("{}", message); });
}

}  // namespace treefold::cli
