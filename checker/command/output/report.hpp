// All that a check has to say, ready to be printed.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "command/options.hpp"
#include "command/system/process.hpp"
#include "report/finding.hpp"

namespace treefold::check {

enum class Status { clean = 0, findings = 1, failed = 2, not_fully_checked = 3 };

// Here a trace holds only what is shown: the place, and then its callers in the user's own files.

struct Remark {
  Trace where{};
  std::string text;
};

// What one run gave.
struct Outcome {
  std::optional<Flavour> flavour{};  // none if we did not build the program
  Exit exit{};
  std::int64_t launches = 0;
  std::optional<std::int64_t> instructions{};
  std::vector<Finding> findings{};
  std::vector<Remark> gaps{};
  bool was_stopped = false;  // by the checker, at a gap
  Remark crash{};
};

struct FoldedFinding {
  Finding finding;
  bool is_only_in_debug = false;
};

struct Report {
  std::vector<FoldedFinding> findings;
  std::vector<Remark> gaps;      // why it is not fully checked
  std::vector<Remark> failures;  // why it could not be built or run
  std::vector<Remark> notes;     // which do not change the status
  std::vector<Outcome> runs;     // without their findings
  std::map<Place, std::string> source_lines;
  std::string compiler_output;

  // Folds in a run's findings, and judges how it ended.
  void add(Outcome outcome);
  Status status() const;
};

}  // namespace treefold::check
