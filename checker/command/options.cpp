#include "command/options.hpp"

#include <cmath>
#include <stdexcept>

#include "command/system/files.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

// Ten times as much still fits in 63 bits.
constexpr double largest_amount = 9e17;
// A card's attributes reach programs as ints.
constexpr std::int64_t largest_limit = 2'147'483'647;

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  throw std::runtime_error(join(parts...));
}

// Such as 4096, 1e10 or 20G. Each of K, M, G and T is `step` times the one before.
std::int64_t parse_amount(std::string_view option, std::string_view text, double step) {
  double number = 0;
  const char* end = text.data() + text.size();
  const std::string_view unit(std::from_chars(text.data(), end, number).ptr, end);
  if (!unit.empty()) {
    const std::size_t index = std::string_view("KkMmGgTt").find(unit[0]);
    const bool is_unit = index != unit.npos && is_one_of(unit.substr(1), {"", "B", "iB"});
    const std::size_t power = index / 2 + 1;
    number *= is_unit ? std::pow(step, power) : 0;
  }
  if (!(number >= 1 && number <= largest_amount))
    refuse(option, ": '", text, "' is not an amount from 1 to 9e17, such as 4096, 1e10 or 20G");
  return std::llround(number);
}

Limit parse_limit(std::string_view text) {
  constexpr std::pair<std::string_view, std::int64_t Card::*> fields[] = {
      {"registers-per-block", &Card::registers_per_block},
      {"threads-per-block", &Card::threads_per_block},
      {"shared-per-block", &Card::shared_per_block},
      {"grid-x", &Card::grid_x},
      {"multiprocessors", &Card::multiprocessors}};
  std::string names;
  for (const auto& [name, field] : fields) {
    names += join(names.empty() ? "" : ", ", name);
    if (!text.starts_with(join(name, "="))) continue;
    const std::int64_t value = parse_amount(join("--limit ", name), after(text, "="), 1024);
    const std::int64_t most = field == &Card::threads_per_block ? 1024 : largest_limit;
    if (value > most) refuse("--limit ", name, ": ", value, " is more than any card's ", most);
    return {field, value};
  }
  refuse("--limit: '", text, "' is not NAME=VALUE with one of the names ", names);
}

std::string parse_architecture(std::string_view text) {
  const std::string name(text.starts_with("sm_") ? text.substr(3) : text);
  const int number = leading_number(name);
  if (!is_one_of(name, {join(number), join(number, "a"), join(number, "f")}))
    refuse("--arch: '", text, "' is not an architecture, such as sm_90");
  card_for(number);
  return name;
}

Flavour parse_flavour(std::string_view text) {
  if (!is_one_of(text, {"optimized", "debug"})) refuse("--only: '", text, "' is neither optimized nor debug");
  return text == "debug" ? Flavour::debug : Flavour::optimized;
}

void set_subject(Options& options, Subject subject) {
  if (options.subject != Subject::cuda_sources && options.subject != subject)
    refuse("--opencl and --linked exclude each other");
  options.subject = subject;
}

// False if `name` is no flag.
bool take_flag(Options& options, std::string_view name) {
  if (name == "--opencl") {
    set_subject(options, Subject::opencl_program);
  } else if (name == "--linked") {
    set_subject(options, Subject::linked_program);
  } else if (name == "--json") {
    options.json = true;
  } else if (name == "--print-runtime") {
    options.wants_runtime_path = true;
  } else if (name == "--help" || name == "-h") {
    options.wants_help = true;
  } else {
    return false;
  }
  return true;
}

void take_value(Options& options, std::string_view name, std::string_view value) {
  if (name == "--arg") options.program_arguments.emplace_back(value);
  if (name == "--arch") options.architecture = parse_architecture(value);
  if (name == "--limit") options.limits.push_back(parse_limit(value));
  if (name == "--budget") options.budget = parse_amount(name, value, 1000);
  if (name == "--memory") options.memory_limit = parse_amount(name, value, 1024);
  if (name == "--only") options.only = parse_flavour(value);
}

// `rest` is what follows "--".
void take_program(Options& options, const Words& rest, std::string_view cuda_option) {
  const bool is_opencl = options.subject == Subject::opencl_program;
  const std::string_view mode = is_opencl ? "--opencl" : "--linked";
  if (is_opencl && !cuda_option.empty()) refuse(cuda_option, " is for CUDA, and does not go with --opencl");
  if (options.only) refuse("--only chooses among builds, and ", mode, " makes none");
  Words command = rest;
  if (command.empty() && options.files.size() == 1) command.swap(options.files);
  if (command.empty()) refuse(mode, " needs a program: treefold check ", mode, " -- PROGRAM [ARGUMENTS]");
  for (const std::string& file : options.files) {
    if (!is_opencl || !file.ends_with(".cl"))
      refuse(mode, " builds nothing, so it has no use for '", file, "'");
  }
  options.program = command[0];
  options.program_arguments.insert(options.program_arguments.begin(), command.begin() + 1, command.end());
}

}  // namespace

Options parse_options(const Words& arguments) {
  Options options;
  std::string cuda_option;
  auto word = arguments.begin();
  for (; word != arguments.end() && *word != "--"; ++word) {
    const std::string_view name = before(*word, "=");
    if (!word->starts_with('-') || (word->ends_with(".cu") && is_file(*word))) {
      options.files.push_back(*word);
    } else if (is_one_of(name, {"--arg", "--arch", "--limit", "--budget", "--memory", "--only"})) {
      const bool is_joined = contains(*word, "=");
      if (!is_joined && ++word == arguments.end()) refuse(name, " needs a value");
      take_value(options, name, is_joined ? after(*word, "=") : std::string_view(*word));
      if (name != "--arg") cuda_option = name;
    } else if (!take_flag(options, *word)) {
      refuse("'", *word, "' is no option of check; nvcc's flags go after --; see treefold check --help");
    }
  }
  const Words rest(word == arguments.end() ? word : word + 1, arguments.end());
  if (options.wants_help || options.wants_runtime_path) return options;
  if (options.subject != Subject::cuda_sources) {
    take_program(options, rest, cuda_option);
  } else if (options.files.empty()) {
    refuse("name a .cu file to check; see treefold check --help");
  } else {
    options.nvcc_flags = rest;
  }
  return options;
}

std::string help_text() {
  return join(R"(Run a CUDA or OpenCL program with no GPU, and name the faults in its kernels
Usage: treefold check FILE.cu... [OPTIONS] [-- NVCC_FLAGS]
       treefold check --linked [OPTIONS] -- PROGRAM [ARGUMENTS]
       treefold check --opencl [FILE.cl...] [--json] -- PROGRAM [ARGUMENTS]

The files may include .cpp, .c, .o, .a and .so files. They are built and run twice: with your
flags, and with -G, since the optimiser can erase a race. The host code really runs.

Options:
  -h,--help             Print this help message and exit
  --arg VALUE           An argument for the program; repeat it for each
  --json                Report in JSON; the program's output goes to standard error
  --arch sm_XX          The card to play (default: as in NVCC_FLAGS, or else sm_90)
  --limit NAME=VALUE    Change one of its limits: registers-per-block, threads-per-block,
                        shared-per-block, grid-x or multiprocessors
  --budget N            Stop after N instructions of all threads, such as 1e10 or 20G
                        (default: )",
              default_budget / 1e9, "G); the -G build gets ", debug_budget_factor, R"( times as many
  --memory SIZE         The most memory for the device and the checks, such as 8G
                        (default: half of this computer's)
  --only BUILD          Run one build: optimized or debug
  --linked              Run a program that is already linked with the stand-in CUDA runtime
  --print-runtime       Print the path of that runtime and exit
  --opencl              Run an OpenCL program, or a .sim file, under Oclgrind

Exit status: 0 clean, 1 findings, 2 could not build or run, 3 not fully checked.
)");
}

}  // namespace treefold::check
