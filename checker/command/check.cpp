#include "command/check.hpp"

#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "command/cuda/check_cuda.hpp"
#include "command/installation.hpp"
#include "command/opencl/check_opencl.hpp"
#include "command/options.hpp"
#include "command/output/print.hpp"
#include "command/system/descriptor.hpp"
#include "command/system/interruption.hpp"

namespace treefold::check {
namespace {

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) fail_with_errno("cannot write to standard output");
}

Colour colour_of_output() {
  const char* refusal = std::getenv("NO_COLOR");
  return is_capable_terminal(STDOUT_FILENO) && !(refusal && *refusal) ? Colour::on : Colour::off;
}

Report report_of(const Options& options) {
  const InterruptionGuard guard;
  Report report;
  try {
    if (options.subject == Subject::opencl_program) {
      check_opencl(options, report);
    } else {
      check_cuda(options, report);
    }
  } catch (const std::runtime_error& error) {
    report.failures.push_back({.text = error.what()});
  } catch (const Interrupted&) {  // unwinding has cleaned up, and the guard now lets the signal through
    report.failures.push_back({.text = "interrupted"});
  }
  return report;
}

}  // namespace

int run_command(const std::vector<std::string>& arguments) {
  const Options options = parse_options(arguments);
  if (options.wants_help || options.wants_runtime_path) {
    print(options.wants_help ? help_text() : installed_file(runtime_file) + "\n");
    return 0;
  }
  const Report report = report_of(options);
  print(options.json ? as_json(report) : as_text(report, colour_of_output()));
  return static_cast<int>(report.status());
}

}  // namespace treefold::check
