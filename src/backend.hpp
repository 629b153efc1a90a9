// What a back end must do. Everything that reaches it has been checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "treefold/core/op.hpp"
#include "treefold/core/scalar.hpp"
#include "treefold/core/view.hpp"
#include "treefold/plan/lines.hpp"
#include "treefold/plan/task.hpp"

namespace treefold::detail {

// A call with a built-in operator, typed at run time. There is at least one line. The lines of a reduction
// may be empty, and `in` then null.
struct Job {
  Op op;
  const void* in;
  DType in_type;
  void* out;
  DType out_type;
  // The rest is as in Outside.
  Scalar start;
  bool has_initial = false;
  std::uint64_t offset = 0;
  const void* totals = nullptr;
};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual Space space() const = 0;

  virtual void reduce(const Job& job, const Lines& lines) const = 0;
  virtual void scan(const Job& job, const Lines& lines, ScanKind kind) const = 0;
  virtual void wait() const = 0;

  // Throws if the back end can tell that its kernels cannot reach `address`. `what` names the argument.
  virtual void check_reachable(const void* /*address*/, std::string_view /*what*/) const {}

  [[nodiscard]] virtual void* allocate(std::size_t bytes) const = 0;
  virtual void release(void* memory) const noexcept = 0;
  // For memory that lives within one call, where a back end has a cheaper way.
  [[nodiscard]] virtual void* allocate_temporary(std::size_t bytes) const { return allocate(bytes); }
  virtual void release_temporary(void* memory) const noexcept { release(memory); }
  // Both follow the queued calls, and wait.
  virtual void copy_from_host(void* destination, const void* source, std::size_t bytes) const = 0;
  virtual void copy_to_host(void* destination, const void* source, std::size_t bytes) const = 0;
};

}  // namespace treefold::detail
