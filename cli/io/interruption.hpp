// What to tidy up if a signal ends the process. A signal that the parent left ignored, as nohup does, stays
// so.
#pragma once

#include <string>

namespace treefold::cli {

// Each call replaces the one before. An empty path removes nothing.
void remove_if_interrupted(const std::string& path);

// Blanks this many columns of the line that standard error's cursor is on.
void blank_line_if_interrupted(int columns);
void blank_line(int columns);

// Does both now, for a process that is about to end without unwinding.
void tidy_up();

}  // namespace treefold::cli
