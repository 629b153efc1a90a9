// Puts a race into words.
#pragma once

#include "findings/findings.hpp"

namespace treefold::check {

enum class Hazard { unordered, only_volatile, narrow_scope, unacquired, still_copying, flag_never_set };

// A thread, or else a copy that the host asked for, which has no site.
struct Party {
  Serial block;
  int thread;
  Site site;
  bool writes;
  bool is_atomic;
};

struct Race {
  Hazard hazard;
  Party earlier;
  Party later;
  const Nameplate& memory;
  std::uint64_t offset;
};

// Greater for threads that are further apart, and for two writes.
int breadth_of(const Race& race);
Finding describe(const Machine& machine, const Race& race);

}  // namespace treefold::check
