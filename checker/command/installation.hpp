// The files that come with the command.
#pragma once

#include <string>

namespace treefold::check {

inline constexpr const char* runtime_file = "libtreefold_check_runtime.so";
inline constexpr const char* device_properties_file = "device_properties.cpp";
inline constexpr const char* opencl_preload_file = "libtreefold_check_opencl.so";

// The full path of one of them. Throws if it is missing.
std::string installed_file(const std::string& name);

}  // namespace treefold::check
