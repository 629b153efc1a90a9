#include "machine/sites.hpp"

#include <algorithm>

#include "machine/module.hpp"
#include "machine/stack.hpp"
#include "machine/stop.hpp"

namespace treefold::check {
namespace {

constexpr int deepest_call = 1024;
constexpr std::size_t most_contexts = 1 << 21;
constexpr std::int64_t frame_alignment = 64;

void add_places(Trace& trace, const Routine& routine, int location) {
  const auto& files = routine.module->syntax().files;
  while (location >= 0) {
    const Location& here = routine.locations[static_cast<std::size_t>(location)];
    if (const auto file = files.find(here.file); file != files.end() && here.line != 0)
      trace.places.push_back({file->second, here.line});
    location = here.inlined_at;
  }
}

}  // namespace

Context& Sites::add(Context context) {
  const std::size_t length = context.routine->code.size();
  if (contexts_.size() == most_contexts || length > UINT32_MAX - next_site_)
    throw Stop{{}, "the kernels make calls along too many different paths"};
  context.first_site = next_site_;
  next_site_ += static_cast<Site>(length);
  return contexts_.emplace_back(std::move(context));
}

Context& Sites::root(const Routine& kernel) {
  Context*& context = roots_[&kernel];
  if (context == nullptr) context = &add({&kernel, nullptr, 0, 0, 0, 0, no_site});
  return *context;
}

Context& Sites::callee(Context& caller, int call, const Routine& routine) {
  Context*& context = caller.callees[{call, &routine}];
  if (context != nullptr) return *context;
  const std::int64_t frame = (caller.frame_end() + frame_alignment - 1) / frame_alignment * frame_alignment;
  if (caller.depth == deepest_call || frame + routine.frame_bytes > Stack::most_bytes)
    throw Stop{trace_of(caller.site(call)), "calls go deeper than a thread's stack allows"};
  context = &add({&routine, &caller, call, caller.depth + 1,
                  caller.first_register + caller.routine->registers, frame, no_site});
  return *context;
}

const Context& Sites::context_of(Site site) const {
  return *std::prev(std::ranges::upper_bound(contexts_, site, {}, &Context::first_site));
}

const Op& Sites::op_at(Site site) const {
  const Context& context = context_of(site);
  return context.op(static_cast<int>(site - context.first_site));
}

Trace Sites::trace_of(Site site) const {
  Trace trace;
  if (site == no_site) return trace;
  const Context* context = &context_of(site);
  for (int pc = static_cast<int>(site - context->first_site); context != nullptr; context = context->caller) {
    add_places(trace, *context->routine, context->op(pc).location);
    pc = context->call;
  }
  return trace;
}

}  // namespace treefold::check
