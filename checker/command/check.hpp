// `treefold check`.
#pragma once

#include <string>
#include <vector>

namespace treefold::check {

// Takes the words after "check", prints the report and returns the exit status.
// Throws std::runtime_error if the words make no sense.
int run_command(const std::vector<std::string>& arguments);

}  // namespace treefold::check
