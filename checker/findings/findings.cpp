#include "findings/findings.hpp"

#include <algorithm>
#include <utility>

#include "report/text.hpp"

namespace treefold::check {

Finding& Findings::keep(Kind kind, Finding finding) {
  finding.kind = kind;
  finding.count = 0;
  std::string places = join(name_of(kind), static_cast<int>(finding.severity), finding.breadth,
                            finding.kernel, finding.advice);
  const auto add_trace = [&](const Trace& trace) {
    for (const Place& place : trace.places) places += join("\n", place.file, ":", place.line);
    places += join("\n", number_for(trace));
  };
  add_trace(finding.where);
  if (!finding.notes.empty()) add_trace(finding.notes.front().where);
  return by_places_.try_emplace(std::move(places), std::move(finding)).first->second;
}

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

Trace launched_trace(const Machine& machine, Site site, Serial block) {
  Trace trace = machine.sites.trace_of(site);
  if (!trace.places.empty()) trace.addresses = machine.operation_of(block).where.addresses;
  return trace;
}

Finding finding_at(const Machine& machine, Site site, Serial block) {
  return {.where = launched_trace(machine, site, block),
          .kernel = std::string(machine.operation_of(block).name)};
}

bool is_in_cooperative_groups(const Trace& trace) {
  return std::ranges::any_of(trace.places, [](const Place& place) {
    return place.file.find("include/cooperative_groups") != std::string::npos;
  });
}

std::string name_of_byte(const Nameplate& memory, std::int64_t offset) {
  return join("byte ", offset, " of ", memory.name);
}

void note_allocation(Finding& finding, const Nameplate& memory) {
  if (memory.made.places.empty() && memory.made.addresses.empty()) return;
  finding.notes.push_back({memory.made, join("the ", counted(memory.bytes, "byte"), " were allocated here")});
}

}  // namespace treefold::check
