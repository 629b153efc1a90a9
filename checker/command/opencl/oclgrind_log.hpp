// Oclgrind's log, taken apart. An entry begins at the margin, and its other lines with a tab.
#pragma once

#include <string>
#include <vector>

#include "command/words.hpp"
#include "report/finding.hpp"

namespace treefold::check {

// One instruction that an entry mentions.
struct LogSite {
  std::string who;  // "work-item (1,0,0) of group (0,0,0)", if the entry says
  std::string instruction;
  Place place;  // in "input.cl", unless an #include or a #line named a file
  std::string excerpt;
};

struct LogEntry {
  std::string headline;
  std::string kernel;
  std::vector<LogSite> sites;
  Words others;  // the remaining lines
};

// `lines` are those of one entry.
LogEntry parse_entry(const Words& lines);

}  // namespace treefold::check
