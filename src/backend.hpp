// What a back end must do. Everything that reaches it has been checked.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "treefold/plan/job.hpp"

namespace treefold::detail {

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
  virtual void wait() const = 0;

  // Throws if the back end can tell that its kernels cannot reach `address`. `what` names the argument.
  virtual void check_reachable(const void* /*address*/, std::string_view /*what*/) const {}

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
