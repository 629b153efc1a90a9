// A few buffers that pass round between threads.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "streaming/box.hpp"

namespace treefold::cli {

// The first failure in any thread ends every wait in all of them, and is thrown from there.
class Alarm {
 public:
  // Starts a thread, and raises whatever it throws.
  [[nodiscard]] std::jthread watch(std::function<void()> work);
  void raise(const std::exception_ptr& failure) noexcept;
  // Ends the waits where there has been no failure, so that the threads can be joined.
  void dismiss() noexcept;
  void throw_if_raised();
  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::stop_source stop_;
};

// Room for one chunk, dense, at the start of each buffer.
struct Slot {
  AnyBuffer host;
  std::optional<AnyBuffer> device;
  Box box = {};
  bool is_on_device = false;

  [[nodiscard]] char* host_bytes() { return static_cast<char*>(host.data()); }
  // Where the executor works.
  [[nodiscard]] AnyView view(const Dims& extents, Layout layout);
};

// Chunks are numbered from 0. Any thread may fill one, and one thread empties them in order.
class Ring {
 public:
  Ring(int slots, const Executor& executor, DType type, const Dims& extents, Alarm& alarm);

  Slot& wait_to_fill(std::int64_t number);
  void filled(std::int64_t number);
  Slot& wait_to_empty();
  void emptied();
  void wait_until_emptied(std::int64_t count);

 private:
  template <class Condition>
  void wait_until(const Condition& condition);
  [[nodiscard]] std::size_t place_of(std::int64_t number) const;

  Alarm& alarm_;
  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<bool> is_full_;
  std::int64_t emptied_ = 0;
};

}  // namespace treefold::cli
