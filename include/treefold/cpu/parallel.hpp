// The one parallel loop. Nothing else in the library knows how threads are made.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "treefold/executor.hpp"

namespace treefold::detail::cpu {

// Hands out the items 0, 1, 2... in order, to however many threads turn up.
class WorkQueue {
 public:
  explicit WorkQueue(std::int64_t items) : items_(items) {}

  std::optional<std::int64_t> take();

  // Hands out no more items.
  void abandon();

 private:
  std::int64_t items_;
  std::atomic<std::int64_t> next_ = 0;
};

// Takes one step for each item, in order, though the items arrive from any threads in any order. No thread
// depends on another's progress: an item that arrives early leaves its step to the thread that fills the gap.
class Relay {
 public:
  explicit Relay(std::int64_t items);

  // Calls `step(i)` for each item that this arrival makes due, which may be none.
  template <class Step>
  void arrive(std::int64_t item, const Step& step) {
    for (; becomes_due(item); stepped_ = ++item) step(item);
  }

  // Whether the steps of all earlier items are done. Waits for them only as long as a running thread needs.
  [[nodiscard]] bool reaches(std::int64_t item);

 private:
  bool becomes_due(std::int64_t item);

  // A step is due once its item has arrived and the step before is done. Set by the first of the two.
  std::vector<std::atomic<bool>> half_due_;
  std::atomic<std::int64_t> stepped_ = 0;
  std::atomic<std::int64_t> stalled_at_ = -1;
};

// The limit that a CPU executor was made with.
int thread_limit(const Executor& executor);

// A limit on threads is positive, or 0 for the default. Throws otherwise.
void check_thread_limit(int limit);

// How many threads a call can have here and now. That is one in a forked child, and inside another parallel
// region unless OpenMP is set to nest.
int usable_threads(int limit);

using Work = void (*)(const void* context, WorkQueue& queue);
void share_out(std::int64_t items, int threads, Work work, const void* context);

// Calls `work(queue)` once on each of at most `threads` threads, the caller's among them, each in the
// standard floating-point mode. If any throws, the queue is abandoned and the first exception is rethrown
// here.
template <class Function>
void share_out(std::int64_t items, int threads, const Function& work) {
  const Work call = [](const void* context, WorkQueue& queue) {
    (*static_cast<const Function*>(context))(queue);
  };
  share_out(items, threads, call, &work);
}

}  // namespace treefold::detail::cpu
