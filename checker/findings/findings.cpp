#include "findings/findings.hpp"

#include <utility>

#include "report/text.hpp"

namespace treefold::check {

void Findings::send(const std::function<void(const Finding&)>& receive) {
  for (Finding* finding : std::exchange(unsent_, {})) {
    receive(*finding);
    finding->count = 0;
  }
}

std::uint64_t number_for(const Trace& trace) {
  std::uint64_t number = 0;
  for (const std::uint64_t address : trace.addresses) number = number * 1'000'003 + address;
  return number;
}

Finding finding_at(const Machine& machine, Site site, Serial block) {
  return {.where = machine.sites.trace_of(site), .kernel = std::string(machine.operation_of(block).name)};
}

std::string name_of_byte(const Nameplate& memory, std::int64_t offset) {
  return join("byte ", offset, " of ", memory.name);
}

void note_allocation(Finding& finding, const Nameplate& memory) {
  if (memory.made.places.empty() && memory.made.addresses.empty()) return;
  finding.notes.push_back({memory.made, join("the ", counted(memory.bytes, "byte"), " were allocated here")});
}

}  // namespace treefold::check
