#include "rig.hpp"

#include <set>

#include "findings/listeners.hpp"
#include "machine/grid.hpp"
#include "machine/stop.hpp"

namespace treefold::check::test {

std::string Outcome::kinds() const {
  std::set<std::string> names;
  for (const Finding& finding : findings)
    names.insert(std::string(name_of(finding.kind)) +
                 (finding.severity == Severity::warning ? " warning" : ""));
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

Outcome run_module(const std::string& text, const Trial& trial) {
  constexpr std::int64_t words = 1024;
  Machine machine(card_for(90), trial.budget, 1 << 28);
  Findings findings;
  const auto listeners = every_listener(machine, findings);
  for (const auto& listener : listeners) machine.listeners.push_back(listener.get());
  Region& out = machine.memory.allocate({Storage::managed, "out", 4 * words});
  Outcome outcome;
  try {
    const auto address = machine.modules.add(text).address_of("k");
    if (!address) throw UnknownPtx("there is no kernel");
    LaunchRequest request = {{"k", true, {}, {trial.blocks}, {trial.threads}},
                             machine.modules.routine(*address - function_window),
                             std::vector<std::uint8_t>(8)};
    const std::uint64_t base = out.base();
    std::memcpy(request.parameters.data(), &base, sizeof base);
    request.most_resident_blocks = trial.most_resident_blocks;
    Grid(machine).run(request, machine.begin(request.operation), {});
  } catch (const Stop& stop) {
    outcome.stop = stop.reason;
  } catch (const Trap&) {
    outcome.stop = "trap";
  }
  findings.send([&](const Finding& finding) { outcome.findings.push_back(finding); });
  outcome.words.resize(words);
  if (!out.is_freed()) {
    std::memcpy(outcome.words.data(), out.data(), 4 * words);
    machine.free(out, {});
  }
  return outcome;
}

Outcome run_body(const std::string& body, const Trial& trial) {
  const std::string target = trial.debug ? "sm_90, debug" : "sm_90";
  return run_module(".version 9.0 .target " + target + R"( .address_size 64
    .entry k(.param .u64 pointer) {
      .reg .b32 %r<20>, %t, %b; .reg .b64 %rd<10>, %out, %mine; .reg .pred %p<10>;
      .shared .align 16 .b8 cell[256];
      ld.param.u64 %out, [pointer]; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mad.wide.u32 %mine, %t, 4, %out;
      )" + body + "}",
                    trial);
}

}  // namespace treefold::check::test
