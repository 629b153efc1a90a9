// The one parallel loop. Nothing else in the library knows how threads are made.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace treefold::detail::cpu {

// Hands out the items 0, 1, 2... in order, to however many threads turn up.
class WorkQueue {
 public:
  explicit WorkQueue(std::int64_t items) : items_(items) {}

  std::optional<std::int64_t> take();

  // Waits until every earlier item has passed its turn on. Running threads hold all of those, so this cannot
  // deadlock. False if the work was abandoned.
  [[nodiscard]] bool await_turn(std::int64_t item) const;
  void pass_turn();

  // Hands out no more items, and releases the threads that wait for a turn.
  void abandon();

 private:
  std::int64_t items_;
  std::atomic<bool> abandoned_ = false;
  alignas(64) std::atomic<std::int64_t> next_ = 0;
  alignas(64) std::atomic<std::int64_t> turn_ = 0;
};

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
