// The tree of calls. Lanes that are in the same context run together, and a site names one of its
// instructions.
#pragma once

#include <deque>

#include "machine/identities.hpp"
#include "machine/op.hpp"
#include "report/finding.hpp"

namespace treefold::check {

struct Context {
  const Routine* routine;
  Context* caller;
  int call;  // where in the caller's code
  int depth;
  int first_register;
  std::int64_t frame;  // its offset in a thread's stack
  Site first_site;
  std::map<std::pair<int, const Routine*>, Context*> callees{};

  [[nodiscard]] Site site(int pc) const { return first_site + static_cast<Site>(pc); }
  [[nodiscard]] const Op& op(int pc) const { return routine->code[static_cast<std::size_t>(pc)]; }
  [[nodiscard]] std::int64_t frame_end() const { return frame + routine->frame_bytes; }
};

class Sites {
 public:
  Context& root(const Routine& kernel);
  // Throws Stop if calls go too deep, or the tree grows too large.
  Context& callee(Context& caller, int call, const Routine& routine);

  [[nodiscard]] const Op& op_at(Site site) const;
  [[nodiscard]] Trace trace_of(Site site) const;

 private:
  Context& add(Context context);
  [[nodiscard]] const Context& context_of(Site site) const;

  std::deque<Context> contexts_;
  std::map<const Routine*, Context*> roots_;
  Site next_site_ = no_site + 1;
};

}  // namespace treefold::check
