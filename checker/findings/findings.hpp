// Collects what the listeners find. A fault is put into words once, and after that only counted.
#pragma once

#include <functional>
#include <map>

#include "machine/machine.hpp"

namespace treefold::check {

class Findings {
 public:
  struct Key {
    Kind kind;
    std::uint64_t place;
    std::uint64_t other_place = 0;
    int variant = 0;
    auto operator<=>(const Key&) const = default;
  };

  template <class Describe>
  void add(const Key& key, const Describe& describe, std::int64_t count = 1) {
    Finding*& finding = by_key_[key];
    if (finding == nullptr) finding = &keep(key.kind, describe());
    if (finding->count == 0) unsent_.push_back(finding);
    finding->count += count;
  }

  // Each that has occurred since the last call, with the count since then.
  void send(const std::function<void(const Finding&)>& receive);

 private:
  // Unrolled code has many sites for one line, and their findings are kept as one.
  Finding& keep(Kind kind, Finding finding);

  std::map<Key, Finding*> by_key_;
  std::map<std::string, Finding> by_places_;
  std::vector<Finding*> unsent_;
};

// For a key, where the place is in the host's code.
std::uint64_t number_for(const Trace& trace);
// The site's, with the host's calls that launched the block.
Trace launched_trace(const Machine& machine, Site site, Serial block);

// A finding at a kernel's instruction, with only its place and its kernel filled in.
Finding finding_at(const Machine& machine, Site site, Serial block);

bool is_in_cooperative_groups(const Trace& trace);

// "byte 12 of shared 'cell'"
std::string name_of_byte(const Nameplate& memory, std::int64_t offset);
// Adds where it was allocated, if that is known.
void note_allocation(Finding& finding, const Nameplate& memory);

}  // namespace treefold::check
