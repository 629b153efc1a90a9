#include "arguments.hpp"

#include <sstream>

#include <CLI/CLI.hpp>

#include "build_info.hpp"
#include "command/check.hpp"
#include "commands/compare.hpp"
#include "commands/compute.hpp"
#include "commands/devices.hpp"
#include "commands/matvec.hpp"
#include "formats/numbers.hpp"
#include "table_arguments.hpp"
#include "treefold/op_names.hpp"

namespace treefold::cli {
namespace {

constexpr std::string_view dtype_names =
    "bool, int8 to int64, uint8 to uint64, float16, bfloat16, float32, float64, complex64 or complex128";
constexpr std::string_view format_names = "npy, txt, csv or tsv";
// OpenMP ends the process if it cannot start a thread.
constexpr int max_threads = 1024;

struct Arguments {
  Source source;
  Computation computation;
  Product product;
  Placement placement;
  Target output;
  StreamOptions streaming;
  bool compare_scan = false;
  bool op_is_a_scan = false;
};

Dims parse_axes(std::string_view text) {
  Dims axes;
  for (std::size_t start = 0, end = 0; end != text.npos; start = end + 1) {
    end = text.find(',', start);
    const auto axis = parse_as<std::int64_t>(text.substr(start, end - start));
    if (!axis) fail("--axis: '{}' is not an axis or a list of them, such as -1 or 0,2", text);
    axes.push_back(*axis);
  }
  return axes;
}

int parse_threads(std::string_view text) {
  const int threads = parse_as<int>(text).value_or(0);
  if (threads < 1 || threads > max_threads) fail("--threads: '{}' is not from 1 to {}", text, max_threads);
  return threads;
}

template <class T>
T known(const std::optional<T>& parsed, std::string_view option, std::string_view text,
        std::string_view choices) {
  if (!parsed) fail("{}: '{}' is unknown; use {}", option, text, choices);
  return *parsed;
}

// An option whose text goes to `take`.
void add_option(CLI::App& command, const std::string& names, const std::string& value,
                const std::string& help, const std::function<void(const std::string&)>& take) {
  command.add_option_function<std::string>(names, take, help)->type_name(value);
}

void add_dtype_option(CLI::App& command, std::optional<DType>& dtype) {
  add_option(
      command, "--dtype", "TYPE", "The type of the result, such as float64 (default: as in NumPy)",
      [&](const std::string& text) { dtype = known(parse_dtype(text), "--dtype", text, dtype_names); });
}

void add_computation_options(CLI::App& command, Arguments& arguments) {
  Computation& computation = arguments.computation;
  command.add_option("FILE", arguments.source.path, "A .npy file or a text table, or - for standard input")
      ->required()
      ->type_name("");
  add_option(command, "--op", "OP", formatted("{} (default: sum)", treefold::detail::op_names()),
             [&](const std::string& text) {
               computation.op = known(parse_op(text), "--op", text, treefold::detail::op_names());
               arguments.op_is_a_scan = text == "logcumsumexp";
             });
  add_option(command, "--axis", "A[,B]",
             "The axis, or for a reduction several (default: the flattened array)",
             [&](const std::string& text) { computation.axes = parse_axes(text); });
  add_dtype_option(command, computation.dtype);
  add_option(command, "--initial", "NUMBER", "Combined with each result, from the left",
             [&](const std::string& text) { computation.initial = text; });
  command.add_flag("--skip-nan", computation.skip_nan,
                   "A NaN counts as the identity, and mean, var, std and count take only the rest");
  command.add_flag_callback(
      "--bf16", [&] { arguments.source.two_byte_items = TwoByteItems::bfloat16; },
      "The file's 2-byte items are bfloat16, which .npy cannot name");
  add_table_options(command, arguments.source.table);
}

void add_ddof_option(CLI::App& command, Computation& computation) {
  add_option(command, "--ddof", "NUMBER", "var and std divide by the count less this (default: 0)",
             [&](const std::string& text) {
               const auto ddof = parse_as<double>(text);
               if (!ddof) fail("--ddof: '{}' is not a number", text);
               computation.ddof = *ddof;
             });
}

void add_scan_options(CLI::App& command, Computation& computation) {
  command.add_flag("--exclusive", computation.exclusive, "Result i leaves out element i");
  command.add_flag("--reverse", computation.reverse, "Scan from the end");
}

void add_product_options(CLI::App& command, Product& product) {
  command
      .add_option("MATRIX", product.matrix,
                  "A .npy file, Matrix Market file or text table, or - for standard input")
      ->required()
      ->type_name("");
  add_option(command, "VECTOR", "", "The same (default: all ones)",
             [&](const std::string& text) { product.vector = text; });
  command.add_flag("--transpose", product.transpose, "Multiply by the transpose; nothing is conjugated");
  add_dtype_option(command, product.dtype);
  command.add_flag("--bf16", product.bfloat16,
                   "The files' 2-byte items are bfloat16, which .npy cannot name");
  add_table_options(command, product.table);
}

void add_run_options(CLI::App& command, Arguments& arguments) {
  add_option(command, "--device", "DEVICE",
             "auto, cpu, cuda[:N] or opencl[:N] (default: auto, a CUDA GPU if there is one)",
             [&](const std::string& text) { arguments.placement.device = text; });
  command.add_flag("--accept-different-bits", arguments.placement.accept_different_bits,
                   "Let an OpenCL device run what it cannot compute with the bits of the others");
  add_option(command, "--threads", "N", "Run on the CPU, with at most N threads",
             [&](const std::string& text) { arguments.placement.threads = parse_threads(text); });
  add_option(command, "-o,--output", "OUT",
             "Write to OUT, or - for standard output: text if it ends in .csv, .tsv or .txt, else .npy "
             "(default: print text)",
             [&](const std::string& text) {
               if (text.empty()) fail("-o: the path is empty");
               arguments.output.path = text;
             });
  add_option(command, "--format", "FORMAT", formatted("{}, whatever OUT's name", format_names),
             [&](const std::string& text) {
               arguments.output.format = known(parse_output_format(text), "--format", text, format_names);
             });
}

void add_stream_options(CLI::App& command, StreamOptions& streaming) {
  add_option(command, "--memory", "SIZE", "The most to hold of a .npy file at once, such as 64M or 2G",
             [&](const std::string& text) { streaming.memory = text; });
  command.add_flag("--mpi", streaming.mpi, "Under mpirun, give each rank its own share of a .npy file");
}

void add_commands(CLI::App& app, Arguments& arguments) {
  CLI::App& reduce = *app.add_subcommand("reduce", "Reduce an array over some of its axes, or all");
  add_computation_options(reduce, arguments);
  add_ddof_option(reduce, arguments.computation);
  reduce.add_flag("--keepdims", arguments.computation.keepdims, "Keep the reduced axes, with extent 1");
  add_run_options(reduce, arguments);
  add_stream_options(reduce, arguments.streaming);

  CLI::App& scan = *app.add_subcommand("scan", "Compute running results along one axis");
  add_computation_options(scan, arguments);
  add_scan_options(scan, arguments.computation);
  add_run_options(scan, arguments);
  add_stream_options(scan, arguments.streaming);

  CLI::App& matvec = *app.add_subcommand("matvec", "Multiply a dense or sparse matrix by a vector");
  add_product_options(matvec, arguments.product);
  add_run_options(matvec, arguments);

  CLI::App& compare = *app.add_subcommand("compare", "Run on every device, and check that the bits agree");
  add_computation_options(compare, arguments);
  CLI::Option* scan_flag =
      compare.add_flag("--scan", arguments.compare_scan, "Compare scans, not reductions");
  add_scan_options(compare, arguments.computation);
  add_ddof_option(compare, arguments.computation);
  compare.get_option("--ddof")->excludes(scan_flag);
  compare.get_option("--exclusive")->needs(scan_flag);
  compare.get_option("--reverse")->needs(scan_flag);

  // Only for the help: it reads its own arguments.
  app.add_subcommand("check", "Run a CUDA or OpenCL program with no GPU, and name the faults in its kernels");

  app.add_subcommand("devices", "List the devices, and why any is absent");
}

TableUse table_use_for(const Computation& computation) {
  // The type of an index, a count or a truth says nothing of the numbers that it comes from.
  const Op op = computation.op;
  const bool gives_values =
      op != Op::argmin && op != Op::argmax && op != Op::count && op != Op::any && op != Op::all;
  return {.type = gives_values ? computation.dtype : std::nullopt,
          .nan = computation.skip_nan ? NanHandling::skipped : NanHandling::could_be_skipped};
}

Command command_for(const CLI::App& app, Arguments arguments) {
  if (app.get_subcommands().empty() || app.got_subcommand("check"))
    fail("name a command: reduce, scan, matvec, compare, check or devices; see --help");
  if (app.got_subcommand("devices")) return list_devices;
  if (app.got_subcommand("matvec"))
    return [=] { return multiply(arguments.product, arguments.placement, arguments.output); };
  if (app.got_subcommand("scan") || arguments.compare_scan) {
    arguments.computation.algorithm = Algorithm::scan;
    const Dims axes = arguments.computation.axes.value_or(Dims{});
    if (axes.size() > 1) fail("--axis: a scan runs along one axis, not {}", to_string(axes));
  } else if (arguments.op_is_a_scan) {
    fail("--op: logcumsumexp is a scan; its reduction is logsumexp");
  }
  arguments.source.table_use = table_use_for(arguments.computation);
  if (app.got_subcommand("compare")) return [=] { return compare(arguments.source, arguments.computation); };
  return [=] {
    return compute(arguments.source, arguments.computation, arguments.placement, arguments.output,
                   arguments.streaming);
  };
}

}  // namespace

Command parse_arguments(int count, const char* const* arguments) {
  if (count > 1 && std::string_view(arguments[1]) == "check")
    return [=] { return static_cast<Status>(check::run_command({arguments + 2, arguments + count})); };
  CLI::App app("Reductions and scans that give the same bits on every device.", "treefold");
  app.set_version_flag("--version", formatted("treefold {}", version()));
  app.footer("Exit status: 0 done, 1 results differ, 2 bad input or a failure. For check, see its --help.");
  app.require_subcommand(0, 1);
  Arguments parsed;
  add_commands(app, parsed);
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {  // for the help or the version
    std::ostringstream answer;
    app.exit(request, answer);
    return [text = answer.str()] {
      print(text);
      return Status::done;
    };
  } catch (const CLI::ParseError& error) {
    fail("{}; see --help", error.what());
  }
  return command_for(app, std::move(parsed));
}

}  // namespace treefold::cli
