#include "runtime/runtime.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "report/text.hpp"
#include "runtime/crashes.hpp"

namespace treefold::check {
namespace {

constexpr int could_not_run = 2;
constexpr int not_fully_checked = 3;
constexpr std::chrono::milliseconds progress_interval{500};

Runtime* made = nullptr;

[[noreturn]] void refuse_to_start() {
  std::fputs(
      "This program is linked against treefold's checker. Run it as: treefold check --linked -- PROGRAM\n",
      stderr);
  _exit(could_not_run);
}

Settings given_settings() {
  const char* path = std::getenv(settings_variable);
  std::string line;
  if (path == nullptr || !std::getline(std::ifstream(path), line)) refuse_to_start();
  return read_settings(line);
}

// Calls `body(origin)` for each byte that is an undefined result.
template <class Body>
void for_each_undefined_result(const Region& region, std::uint64_t offset, std::int64_t bytes,
                               const Body& body) {
  if (!region.has_origins()) return;
  OriginId last = 0;
  for (const std::uint64_t end = offset + static_cast<std::uint64_t>(bytes); offset < end; ++offset) {
    if (region.defined_bits()[offset] == 0xff) continue;
    const Taint taint = region.taint(offset, 1);
    if (is_result(taint, offset) && std::exchange(last, taint.origin) != taint.origin) body(taint.origin);
  }
}

// It runs after the program's own destructors, since the program depends on this library.
[[gnu::destructor]] void end_at_exit() {
  if (made != nullptr) made->end();
}

}  // namespace

Runtime::Runtime(Settings given)
    : settings(std::move(given)),
      machine(settings.card, settings.budget, settings.memory_limit),
      channel_(open(settings.messages.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600)),
      process_(getpid()),
      listeners_(every_listener(machine, findings)) {
  if (channel_ < 0) refuse_to_start();
  for (const ListenerPointer& listener : listeners_) machine.listeners.push_back(listener.get());
  machine.pulse = [this] {
    if (std::chrono::steady_clock::now() - last_progress_ >= progress_interval) send_progress();
  };
  machine.listeners.push_back(&host_watch);
  watch_for_crashes();
  std::at_quick_exit(end_at_exit);
}

Runtime& Runtime::instance() {
  static Runtime& runtime = *(made = new Runtime(given_settings()));
  return runtime;
}

void Runtime::send(const Message& message) const {
  const std::string line = to_line(message) + '\n';
  // A lost finding would read as clean.
  if (write(channel_, line.data(), line.size()) != std::ssize(line)) {
    std::perror("treefold check: cannot write its messages");
    _exit(could_not_run);
  }
}

void Runtime::send_findings() {
  findings.send([&](const Finding& finding) { send(finding); });
}

void Runtime::send_progress() {
  last_progress_ = std::chrono::steady_clock::now();
  send(Progress{launches_, machine.instructions, running != nullptr ? running->name : "", has_ended_});
}

void Runtime::end() {
  if (getpid() != process_ || std::exchange(has_ended_, true)) return;
  if (!host_has_results) {
    for (const auto& [base, region] : machine.memory.regions()) keep_leftovers(*region);
    for (const OriginId origin : leftovers_)
      machine.announce(&Listener::undefined_used, machine.origins[origin], Use{Use::Kind::left_in_memory});
  }
  machine.announce(&Listener::program_ended);
  send_findings();
  for (const auto& [launch, refused] : refusals_)
    if (refused.is_returned || refused.is_seen) send(refused.gap);
  send_progress();
}

void Runtime::stop(Trace where, std::string reason) {
  host_has_results = true;  // it might yet have had some
  send(Gap{where.places.empty() && where.addresses.empty() ? host_trace() : std::move(where),
           std::move(reason), true});
  end();
  std::fflush(nullptr);
  _exit(not_fully_checked);
}

void Runtime::note_refusal(const Kernel& kernel, Gap gap, bool is_returned) {
  const std::uint64_t call = number_for(gap.where);
  refusals_.try_emplace({&kernel, call}, Refused{std::move(gap), is_returned});
}

void Runtime::note_refusal_seen() {
  for (auto& [launch, refused] : refusals_) refused.is_seen = true;
  machine.announce(&Listener::refusal_seen);
}

// A status that was only returned may have been ignored, unless the same call is tried again.
void Runtime::note_launch(const Kernel& kernel, const Trace& where) {
  std::erase_if(refusals_, [&](const auto& entry) {
    return entry.first.first == &kernel && (entry.second.is_seen || entry.first.second == number_for(where));
  });
  if (++launches_ == 1) send_progress();
}

void Runtime::hand_to_host(const Region& region, std::uint64_t offset, std::int64_t bytes,
                           const Trace& call) {
  host_has_results = true;
  for_each_undefined_result(region, offset, bytes, [&](OriginId origin) {
    machine.announce(&Listener::undefined_used, machine.origins[origin],
                     Use{Use::Kind::copied_to_host, no_site, &call});
  });
}

void Runtime::keep_leftovers(const Region& region) {
  if (!host_has_results)
    for_each_undefined_result(region, 0, region.bytes(),
                              [&](OriginId origin) { leftovers_.push_back(origin); });
}

void Runtime::free(Region& region, Trace where) {
  keep_leftovers(region);
  machine.free(region, std::move(where));
}

Status serve_erased(const std::function<Status(Runtime&)>& body) {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  runtime.host_watch.lift();
  Status status = runtime.sticky_error;
  try {
    if (status == Status::success) status = body(runtime);
  } catch (Status thrown) {
    status = thrown;
  } catch (Stop& stop) {
    runtime.stop(std::move(stop.where), std::move(stop.reason));
  } catch (const UnknownPtx& error) {
    runtime.stop({}, join("the device code cannot be read: ", error.what()));
  } catch (const std::bad_alloc&) {
    runtime.stop({}, "this machine ran out of memory; use a smaller input");
  }
  runtime.send_findings();
  runtime.host_watch.guard();
  if (status != Status::success) last_error = status;
  return status;
}

// These two run no destructors, so what is reported at the end would be lost.
extern "C" [[gnu::visibility("default")]] void _exit(int status) {
  end_at_exit();
  for (;;) syscall(SYS_exit_group, status);
}
extern "C" [[gnu::visibility("default")]] void _Exit(int status) noexcept { _exit(status); }

// The command links a stub that calls this in place of each CUDA function that is not here.
CUDA_CALL [[noreturn]] void treefold_check_unknown_call(const char* name) {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  runtime.stop({}, join("the program calls ", name, ", which the checker does not have"));
}

}  // namespace treefold::check
