// What a back end must do. Everything that reaches it has been checked, but for what is in the arrays. A
// fault there is thrown by the call, or else by the next `wait`.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "keys.hpp"
#include "presort.hpp"
#include "treefold/core/axpby.hpp"
#include "treefold/plan/call.hpp"
#include "treefold/plan/job.hpp"
#include "treefold/plan/segments.hpp"

namespace treefold::detail {

// Gives so many bytes, which last as long as the plan or the grouping that is being made.
using Keep = std::function<void*(std::size_t bytes)>;

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual Space space() const = 0;

  // There is at least one result.
  virtual void reduce(const Job& job, const Lines& lines) const = 0;
  virtual void scan(const Job& job, const Lines& lines, ScanKind kind) const = 0;
  virtual void axpby(const Axpby& call) const = 0;

  // There is at least one feature. With a count of 0 there is still an offset to check.
  virtual void reduce_segments(const Job& job, const Segments& segments) const = 0;
  virtual void scan_segments(const Job& job, const Segments& segments, ScanKind kind) const = 0;
  virtual void find_runs(const RunSearch& search) const = 0;
  virtual void sort_keys(const KeySort& sort) const = 0;
  // Checks the offsets, unless they are trusted, and works out how to share the segments out when they hold
  // values of the type `working`.
  [[nodiscard]] virtual Schedule schedule(const Segments& segments, DType working,
                                          const Keep& keep) const = 0;
  // For a sort that is done, and had no fault. It may wait. A back end that plans one must also run it.
  [[nodiscard]] virtual Presort plan_presort(const KeySort& /*sort*/, const Keep& /*keep*/) const {
    return {};
  }
  virtual void presort(const Presort& /*presort*/, const PresortArrays& /*arrays*/) const {}

  virtual void wait() const = 0;

  // Throws if the back end can tell that its kernels cannot reach the array, which is not empty.
  virtual void check_reachable(const Argument& /*array*/) const {}

  [[nodiscard]] virtual void* allocate(std::size_t bytes) const = 0;
  virtual void release(void* memory) const noexcept = 0;
  // Calls `queue` with memory that lasts for the work that it queues.
  virtual void with_temporary(std::size_t bytes, const std::function<void(void*)>& queue) const = 0;
  // Throws if a call could not wait for its result just now.
  virtual void check_may_wait() const {}
  // Both follow the queued calls, and wait.
  virtual void copy_from_host(void* destination, const void* source, std::size_t bytes) const = 0;
  virtual void copy_to_host(void* destination, const void* source, std::size_t bytes) const = 0;
};

}  // namespace treefold::detail
