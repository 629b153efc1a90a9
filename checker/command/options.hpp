// The command line of `treefold check`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "command/words.hpp"
#include "report/card.hpp"

namespace treefold::check {

inline constexpr std::int64_t default_budget = 4'000'000'000;
// Code built with -G takes about this many times the instructions for the same work.
inline constexpr std::int64_t debug_budget_factor = 10;

enum class Subject { cuda_sources, linked_program, opencl_program };
enum class Flavour { optimized, debug };

struct Limit {
  std::int64_t Card::* field;
  std::int64_t value;
};

struct Options {
  Subject subject = Subject::cuda_sources;
  Words files;
  Words nvcc_flags;
  std::string program;  // if it is built already
  Words program_arguments;
  std::string architecture;  // what follows "sm_", if it was given
  std::vector<Limit> limits;
  std::int64_t budget = default_budget;
  std::optional<std::int64_t> memory_limit;
  std::optional<Flavour> only;
  bool json = false;
  bool wants_help = false;
  bool wants_runtime_path = false;
};

// Throws std::runtime_error if they make no sense.
Options parse_options(const Words& arguments);

std::string help_text();

}  // namespace treefold::check
