// Building the user's program against the stand-in runtime.
#pragma once

#include <atomic>
#include <map>
#include <string>
#include <vector>

#include "command/cuda/nvcc_flags.hpp"
#include "command/options.hpp"

namespace treefold::check {

// What both builds share. Every path in it but nvcc's is tame.
struct Recipe {
  std::string nvcc;
  std::string architecture;  // to compile for, like "90a"
  NvccFlags flags;
  std::vector<Words> sources;  // for each, the words that name it
  Words objects;
  std::string runtime;
  std::string folder;

  // The one that the user's flags ask for. Only it goes through ptxas, for the kernels' registers.
  Flavour own_flavour() const { return flags.is_debug ? Flavour::debug : Flavour::optimized; }
};

// Throws std::runtime_error if a file, nvcc or the runtime is missing.
Recipe recipe_for(const Options& options, const NvccFlags& flags, const std::string& architecture,
                  const ScratchFolder& scratch, FileNames& names);

struct Build {
  std::string program;  // empty if it failed
  std::string output;   // the compiler's errors and warnings
  std::map<std::string, int> registers;
};

// Two threads may call it at once, with different flavours.
Build build(const Recipe& recipe, Flavour flavour, const std::atomic<bool>& cancelled = false);

}  // namespace treefold::check
