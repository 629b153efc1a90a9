// What the library that is preloaded into an OpenCL program tells the command.
#pragma once

#include <string_view>

namespace treefold::check {

// A line of Oclgrind's log, for each kernel that was enqueued.
inline constexpr std::string_view launch_line = "treefold: launch";

}  // namespace treefold::check
