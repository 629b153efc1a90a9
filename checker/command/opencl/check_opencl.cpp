#include "command/opencl/check_opencl.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <stdexcept>

#include "command/installation.hpp"
#include "command/opencl/listener.hpp"
#include "command/run/run.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

// Oclgrind reports every repeat, and its own limit of 1000 would let one fault hide all later ones.
constexpr int most_reports = 100'000;

std::string oclgrind_tool(const std::string& name) {
  std::string path = find_program(name);
  if (path.empty())
    throw std::runtime_error(name + " is not on the PATH; on Debian or Ubuntu, install the package oclgrind");
  return path;
}

// `oclgrind` only sets variables, and puts its library first among those preloaded. Ours must come before it.
Words environment_for(const std::string& log, const ScratchFolder& scratch) {
  const ToolResult result =
      run_tool({{oclgrind_tool("oclgrind"), "--data-races", "--uninitialized", "--check-api", "--max-errors",
                 join(most_reports), "--log", log, "env", "-0"}});
  if (!result.exit.is_success()) throw std::runtime_error("oclgrind does not start: " + result.output);
  const std::string preload = scratch / opencl_preload_file;  // the list has no room for a space or a colon
  make_link(installed_file(opencl_preload_file), preload);
  Words environment = split(result.output, '\0');
  for (std::string& setting : environment)
    if (setting.starts_with("LD_PRELOAD=")) setting = join("LD_PRELOAD=", preload, ":", after(setting, "="));
  return environment;
}

}  // namespace

void check_opencl(const Options& options, Report& report) {
  const ScratchFolder scratch;
  // Oclgrind would empty a file each time that a process opens it.
  const std::string log = scratch / "oclgrind.log";
  if (mkfifo(log.c_str(), 0600) != 0) fail_with_errno("cannot make a pipe for Oclgrind's log");

  Words words = {options.program};
  if (options.program.ends_with(".sim")) words.insert(words.begin(), oclgrind_tool("oclgrind-kernel"));
  extend(words, options.program_arguments);
  const bool is_simulation = base_name(words[0]) == "oclgrind-kernel" && words.size() > 1;
  Invocation invocation{words, environment_for(log, scratch)};
  // oclgrind-kernel looks for the kernel's file in the working folder, though it is usually beside the .sim.
  if (const std::string simulation = words.back(); is_simulation && is_file(simulation)) {
    if (!is_file(file_in_simulation(simulation))) invocation.folder = folder_of(simulation);
    invocation.words.back() = real_path(simulation);
    invocation.words[0] = real_path(oclgrind_tool(words[0]));
  }

  Console console(options.json ? STDERR_FILENO : STDOUT_FILENO);
  Input input(Input::Runs::one);
  OclgrindListener listener(options, console, report);
  const Run run{.invocation = invocation,
                .log = log,
                .take_log_line = [&](const std::string& line) { listener.take_log_line(line); },
                .take_error_line = [&](const std::string& line) { listener.take_error_line(line); }};
  Outcome outcome = listener.finish(run_program(run, input, console));
  // It runs one kernel, without going through OpenCL.
  if (is_simulation && outcome.exit.is_success() && is_file(words.back())) outcome.launches = 1;
  report.add(std::move(outcome));
}

}  // namespace treefold::check
