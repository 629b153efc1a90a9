#include "findings/race_report.hpp"

#include "report/text.hpp"

namespace treefold::check {
namespace {

std::string who(const Machine& machine, const Party& party) {
  if (party.site == no_site) return std::string(machine.operation_of(party.block).name);
  return machine.name_of({party.block, party.thread});
}

std::string_view verb(const Party& party) {
  if (party.is_atomic) return party.writes ? "atomically writes" : "atomically reads";
  return party.writes ? "writes" : "reads";
}

Trace trace_of(const Machine& machine, const Party& party) {
  return party.site == no_site ? machine.operation_of(party.block).where
                               : launched_trace(machine, party.site, party.block);
}

// What is missing, and the advice.
std::pair<std::string_view, std::string_view> explain(const Machine& machine, const Race& race) {
  const Operation& earlier = machine.operation_of(race.earlier.block);
  const Operation& later = machine.operation_of(race.later.block);
  if (race.hazard == Hazard::still_copying) {
    return {"by an asynchronous copy that nothing has waited for",
            "The copy may land at any time; wait for it first, and then pass a barrier if another thread "
            "began it."};
  }
  if (race.hazard == Hazard::flag_never_set) {
    return {"but which had no value until then",
            "The read may come first, and take whatever was there for the flag; clear all the flags before "
            "each launch."};
  }
  if (race.hazard == Hazard::narrow_scope) {
    return {"but an atomic's scope is only its own block",
            "A block-scoped atomic is not atomic for other blocks; use the device-scoped form."};
  }
  if (race.hazard == Hazard::unacquired) {
    return {"and releases, but the reader never acquires",
            "The read may be moved up or served from a stale cache; put __threadfence() after seeing the "
            "flag or ticket, or read that with acquire order."};
  }
  if (&earlier != &later && earlier.stream == later.stream) {
    return {"in the launch before, which this one may overlap",
            "A programmatic launch starts early; call cudaGridDependencySynchronize() before touching what "
            "the earlier kernel uses."};
  }
  if (&earlier != &later) {
    return {"in another stream, with nothing to order the two",
            "Streams run in any order; record an event in the first and make the second wait for it, or use "
            "one stream."};
  }
  if (race.earlier.site == race.later.site && !race.later.is_atomic) {
    return {"with nothing to order the two",
            "Only one of the writes survives; use an atomic, or give each thread its own place and combine "
            "them afterwards."};
  }
  if (race.earlier.block != race.later.block) {
    return {"with nothing to order the two blocks",
            "Blocks run in any order and do not see each other's writes; use atomics or a second launch, or "
            "put __threadfence() on both sides of a flag or ticket."};
  }
  if (race.earlier.thread / warp_size != race.later.thread / warp_size) {
    return {"with no barrier between them",
            "Warps run in any order, so either access may come first; put __syncthreads() between the two, "
            "or use an atomic."};
  }
  return {"in the same warp, with no barrier between them",
          race.hazard == Hazard::only_volatile
              ? "Volatile does not keep a warp's lanes in step; put __syncwarp() between each read and "
                "write, or use shuffles."
              : "A warp's lanes need not run in step, and the compiler may reorder their accesses; put "
                "__syncwarp() or __syncthreads() between the two, or use an atomic."};
}

}  // namespace

int breadth_of(const Race& race) {
  int distance = race.earlier.thread / warp_size != race.later.thread / warp_size ? 1 : 0;
  if (race.earlier.block != race.later.block) distance = 2;
  return 2 * distance + (race.earlier.writes && race.later.writes ? 1 : 0);
}

Finding describe(const Machine& machine, const Race& race) {
  const auto [missing, advice] = explain(machine, race);
  const Operation& earlier = machine.operation_of(race.earlier.block);
  const Operation& later = machine.operation_of(race.later.block);
  const std::string other = who(machine, race.earlier);
  Finding finding = {
      .severity = race.hazard == Hazard::unacquired ? Severity::warning : Severity::error,
      .where = trace_of(machine, race.later),
      .what = join(who(machine, race.later), " ", verb(race.later), " ",
                   name_of_byte(race.memory, static_cast<std::int64_t>(race.offset)), ", which ", other, " ",
                   verb(race.earlier), race.hazard == Hazard::unacquired ? " " : ", ", missing),
      .notes = {{trace_of(machine, race.earlier), join(other, " ", verb(race.earlier), " it here")}},
      .advice = std::string(advice),
      .kernel = later.is_kernel ? std::string(later.name) : ""};
  finding.breadth = breadth_of(race);
  if (&earlier != &later) {
    if (earlier.is_kernel) finding.notes.push_back({earlier.where, "the earlier kernel is launched here"});
    if (later.is_kernel) finding.notes.push_back({later.where, "the later kernel is launched here"});
  }
  note_allocation(finding, race.memory);
  return finding;
}

}  // namespace treefold::check
