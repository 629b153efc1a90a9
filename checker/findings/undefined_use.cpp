#include "findings/undefined_use.hpp"

#include "report/text.hpp"

namespace treefold::check {
namespace {

// For the finding, and for its note.
std::pair<std::string_view, std::string_view> words_for(Use::Kind kind) {
  switch (kind) {
    case Use::Kind::branch: return {"decides a branch", "what runs here depends on it"};
    case Use::Kind::address: return {"reaches an address", "this address depends on it"};
    case Use::Kind::printed: return {"is printed", "it is printed here"};
    case Use::Kind::copied_to_host: return {"reaches a result", "and copied to the host here"};
    default: return {"reaches a result", ""};
  }
}

}  // namespace

Finding describe_use(const Machine& machine, const Origin& origin, const Use& use, std::string_view what) {
  const auto [outcome, note] = words_for(use.kind);
  Finding finding = finding_at(machine, origin.site, origin.thread.block);
  finding.what = join(machine.name_of(origin.thread), " ", what, ", and the value ", outcome);
  if (use.kind >= Use::Kind::stored_for_host && origin.stored_at != no_site)
    finding.notes.push_back({machine.sites.trace_of(origin.stored_at), "it is stored here"});
  if (!note.empty())
    finding.notes.push_back(
        {use.call != nullptr ? *use.call : machine.sites.trace_of(use.site), std::string(note)});
  return finding;
}

}  // namespace treefold::check
