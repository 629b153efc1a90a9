// Runs programs that are linked with the stand-in runtime, and adds what it says to the report.
#pragma once

#include <optional>
#include <string>

#include "command/cuda/file_names.hpp"
#include "command/output/report.hpp"
#include "command/run/run.hpp"
#include "report/channel.hpp"

namespace treefold::check {

struct Runner {
  const Options& options;
  const ScratchFolder& scratch;
  const FileNames& names;
  Console& console;
  Report& report;
  Input input;
  Settings settings;

  // Only the first run's output is shown.
  void run(const std::string& program, std::optional<Flavour> flavour);
};

// `architecture` is like "90a". Throws std::runtime_error if there is no such card.
Settings settings_for(const Options& options, const std::string& architecture);

}  // namespace treefold::check
