// Runs PTX on the machine, with every listener, and with no nvcc or runtime.
#pragma once

#include <string>
#include <vector>

#include "report/finding.hpp"

namespace treefold::check::test {

struct Trial {
  unsigned blocks = 1;
  unsigned threads = 32;
  std::int64_t most_resident_blocks = 64;
  std::int64_t budget = 1'000'000'000;
  bool debug = false;  // as if built with -G
};

struct Outcome {
  std::vector<Finding> findings;
  std::string stop;  // the reason, if it was stopped
  std::vector<std::uint32_t> words;

  // As "race" or "race warning", joined by commas, without repeats.
  [[nodiscard]] std::string kinds() const;
};

// The module's kernel `k` takes a pointer to 1024 words of zeros. Throws UnknownPtx if the text is malformed.
Outcome run_module(const std::string& text, const Trial& trial = {});

// The same for a kernel's body. It may use %r0 to %r19, %rd0 to %rd9, %p0 to %p9, %t and %b for the thread
// and the block, %out for the pointer, %mine for the thread's own word there, and `cell`, 64 shared words.
Outcome run_body(const std::string& body, const Trial& trial = {});

}  // namespace treefold::check::test
