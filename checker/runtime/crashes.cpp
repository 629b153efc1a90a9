#include "runtime/crashes.hpp"

#include <unistd.h>

#include <csignal>

#include "report/text.hpp"
#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

constexpr unsigned patience_seconds = 5;

std::string cause_of(int signal, const siginfo_t& details, const Runtime& runtime) {
  if (runtime.running != nullptr) return "a kernel was running, so the fault may be the checker's own";
  if (signal != SIGSEGV) return {};
  const Region* region = runtime.machine.memory.find(reinterpret_cast<std::uint64_t>(details.si_addr));
  if (region == nullptr) return {};
  return region->host_reaches() ? "host code used memory that it had freed"
                                : "host code used a pointer to device memory; copy it with cudaMemcpy first";
}

bool was_guarded(Runtime& runtime, const siginfo_t& details, const Trace& where) {
  const std::scoped_lock lock(runtime.mutex);
  if (!runtime.host_watch.admit(reinterpret_cast<std::uint64_t>(details.si_addr), where)) return false;
  runtime.send_findings();
  return true;
}

// Little of this is safe in a handler. But a guarded page is not touched inside malloc, and after any other
// fault the program is lost anyway; the alarm ends it if the heap is locked.
void report(int signal, siginfo_t* details, void* /*context*/) {
  Runtime& runtime = Runtime::instance();
  Trace where = host_trace();
  // The first is the faulting instruction itself, and the rest are one past a call.
  if (!where.addresses.empty() && signal != SIGABRT) ++where.addresses.front();
  if (signal == SIGSEGV && details->si_code == SEGV_ACCERR && was_guarded(runtime, *details, where)) return;
  std::signal(signal, SIG_DFL);
  alarm(patience_seconds);
  runtime.send(Crash{std::move(where), cause_of(signal, *details, runtime)});
  runtime.host_has_results = true;
  runtime.end();
  std::fflush(stdout);
  raise(signal);
}

}  // namespace

void watch_for_crashes() {
  static std::array<char, 1 << 18> spare_stack;  // for when the program's own has overflowed
  const stack_t stack = {.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  host_trace();  // which loads the unwinder
  struct sigaction action = {};
  action.sa_sigaction = report;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace treefold::check
