// Definitions for the CUDA functions that a program names and the stand-in runtime lacks.
#pragma once

#include <set>
#include <string>

namespace treefold::check {

// A C++ source, given the text of device_properties.cpp.
std::string stubs_for(const std::set<std::string>& functions, const std::string& device_properties);

}  // namespace treefold::check
