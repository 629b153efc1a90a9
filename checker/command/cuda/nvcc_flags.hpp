// The user's flags for nvcc, sorted into those that we pass on and those that we must decide.
#pragma once

#include <string>

#include "command/cuda/file_names.hpp"
#include "command/words.hpp"

namespace treefold::check {

struct NvccFlags {
  Words common;         // for compiling and linking
  Words language;       // -x, which would make the linking compile its objects
  Words host_compiler;  // also for the sources that we add
  Words files;          // which stood among the flags
  Words architectures;  // what follows each "sm_" or "compute_"
  bool is_debug = false;
  bool is_relocatable = false;
};

// Folders are given tame names.
NvccFlags sort_flags(const Words& flags, FileNames& names);

bool is_source(const std::string& file);
bool is_object(const std::string& file);

}  // namespace treefold::check
