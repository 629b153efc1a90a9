// The CUDA toolkit on this computer.
#pragma once

#include <string>

namespace treefold::check {

// Throws std::runtime_error if there is none.
std::string find_nvcc();

// `wanted` if nvcc knows it; else the newest before it that nvcc knows, or its oldest. Both are like "90a".
std::string architecture_to_compile(const std::string& nvcc, const std::string& wanted);

// Whether the file is the toolkit's or the system's.
bool is_library_header(const std::string& file);

}  // namespace treefold::check
