#include "command/cuda/check_cuda.hpp"

#include <unistd.h>

#include <future>
#include <stdexcept>

#include "command/cuda/build.hpp"
#include "command/cuda/runner.hpp"

namespace treefold::check {
namespace {

constexpr int default_architecture = 90;

// Among several in nvcc's flags: the default if it is one of them, or else the newest.
std::string architecture_for(const Options& options, const NvccFlags& flags) {
  if (!options.architecture.empty()) return options.architecture;
  std::string newest;
  for (const std::string& name : flags.architectures) {
    if (leading_number(name) == default_architecture) return name;
    if (leading_number(name) > leading_number(newest)) newest = name;
  }
  return newest.empty() ? std::to_string(default_architecture) : newest;
}

// The -G build, made while the other is made and run. It is abandoned if nobody asks for it.
class DebugBuild {
 public:
  explicit DebugBuild(const Recipe& recipe)
      : build_(std::async(std::launch::async, [&] { return build(recipe, Flavour::debug, cancelled_); })) {}
  ~DebugBuild() { cancelled_ = true; }

  Build get() { return build_.get(); }

 private:
  std::atomic<bool> cancelled_ = false;
  std::future<Build> build_;
};

void show_output(const Build& build, Runner& runner) {
  const std::string output = runner.names.restored(build.output);
  runner.console.write_errors(output);
  runner.report.compiler_output += output;
}

// The -G build would only stop at the same point, later.
bool is_worth_repeating(const Outcome& run) {
  return !run.was_stopped && run.exit.signal == 0 && run.launches > 0;
}

void build_and_run(const Recipe& recipe, Runner& runner) {
  const std::optional<Flavour> only = runner.options.only;
  if (recipe.flags.is_debug && only == Flavour::optimized)
    throw std::runtime_error("--only optimized contradicts -G among nvcc's flags");
  std::optional<DebugBuild> debug;
  if (!recipe.flags.is_debug && only != Flavour::optimized) debug.emplace(recipe);

  // Even when it is not run, this build says how many registers the kernels really take.
  const Build own = build(recipe, recipe.own_flavour());
  show_output(own, runner);
  if (own.program.empty()) throw std::runtime_error("the program could not be built");
  runner.settings.registers = own.registers;
  if (!debug || only != Flavour::debug) {
    runner.run(own.program, recipe.own_flavour());
    if (!is_worth_repeating(runner.report.runs.back())) return;
  }

  if (!debug) return;
  const Build second = debug->get();
  if (!second.program.empty()) return runner.run(second.program, Flavour::debug);
  show_output(second, runner);
  if (only) throw std::runtime_error("the program could not be built with -G");
  runner.report.gaps.push_back(
      {.text = "the program could not be built with -G, and the optimiser can hide a race"});
}

}  // namespace

void check_cuda(const Options& options, Report& report) {
  const ScratchFolder scratch;
  FileNames names(scratch);
  const NvccFlags flags = sort_flags(options.nvcc_flags, names);
  const std::string architecture = architecture_for(options, flags);
  const bool is_linked = options.subject == Subject::linked_program;
  const bool runs_once = is_linked || options.only || flags.is_debug;
  Console console(options.json ? STDERR_FILENO : STDOUT_FILENO);
  Runner runner{options,
                scratch,
                names,
                console,
                report,
                Input(runs_once ? Input::Runs::one : Input::Runs::several),
                settings_for(options, architecture)};
  if (is_linked) {
    runner.run(options.program, std::nullopt);
  } else {
    build_and_run(recipe_for(options, flags, architecture, scratch, names), runner);
  }
}

}  // namespace treefold::check
