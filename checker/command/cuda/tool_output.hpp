// What we learn from the output of ptxas and the linker.
#pragma once

#include <map>
#include <set>
#include <string>

namespace treefold::check {

// Adds each kernel's count from ptxas's verbose lines, and returns the other lines.
std::string take_registers(const std::string& output, std::map<std::string, int>& registers);

// The functions of CUDA and its libraries that the linker missed.
std::set<std::string> missing_cuda_functions(const std::string& output);

}  // namespace treefold::check
