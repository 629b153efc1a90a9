#include "treefold/cpu/parallel.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <exception>

#include "treefold/core/float_mode.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail::cpu {
namespace {

// More threads than processors only slow a call, and OpenMP ends the process if it cannot start one. This
// many are allowed on any machine, so that a small one can reproduce a larger one's split.
constexpr int threads_always_allowed = 64;

// Some tens of microseconds. A thread that holds up a relay for longer has probably lost its processor.
constexpr int patience_in_spins = 2000;

// A child inherits OpenMP's record of its parent's threads but not the threads, and would wait for them for
// ever. The watch starts at load time because any other user of OpenMP in the process has the same effect.
std::atomic<bool> forked = false;
const bool watching_forks = pthread_atfork(nullptr, nullptr, [] { forked = true; }) == 0;

bool may_start_threads() { return watching_forks && !forked; }

void pause() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

}  // namespace

std::optional<std::int64_t> WorkQueue::take() {
  const std::int64_t item = next_++;
  return item < items_ ? std::optional(item) : std::nullopt;
}

void WorkQueue::abandon() { next_ = items_; }

Relay::Relay(std::int64_t items) : half_due_(static_cast<std::size_t>(items) + 1) { half_due_[0] = true; }

bool Relay::becomes_due(std::int64_t item) { return half_due_[item].exchange(true); }

bool Relay::reaches(std::int64_t item) {
  for (int spins = 0;; ++spins) {
    const std::int64_t stepped = stepped_;
    if (stepped >= item) return true;
    if (stepped == stalled_at_) return false;
    if (spins >= patience_in_spins) stalled_at_ = stepped;
    pause();
  }
}

void check_thread_limit(int limit) {
  if (limit < 0) fail(ErrorKind::value, "cpu: threads is ", limit, ", but must be 0 (the default) or more");
}

int usable_threads(int limit) {
  check_thread_limit(limit);
  if (limit == 1 || !may_start_threads() || omp_get_active_level() >= omp_get_max_active_levels()) return 1;
  static const int most = std::max(omp_get_num_procs(), threads_always_allowed);
  return std::min({limit == 0 ? omp_get_max_threads() : limit, omp_get_thread_limit(), most});
}

void share_out(std::int64_t items, int threads, Work work, const void* context) {
  WorkQueue queue(items);
  const auto join_in = [&] {
    const StandardFloatMode mode;
    work(context, queue);
  };
  if (threads <= 1 || !may_start_threads()) return join_in();

  std::atomic_flag failed;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  {
    try {
      join_in();
    } catch (...) {
      queue.abandon();
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace treefold::detail::cpu
