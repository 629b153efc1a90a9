// Unsorted keys, sorted once and kept for any number of calls to `scatter_reduce`.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "treefold/buffer.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

class Grouping;

namespace detail {
struct Presort;
const Presort& presort_of(const Grouping& grouping);
}  // namespace detail

struct GroupingOptions {
  bool drop_out_of_range = false;  // leave out a value whose key names no group, which is otherwise an error
};

// Owns its memory, on the executor's device, and does not need the keys again. Making one waits.
class Grouping {
 public:
  template <Viewable Keys>
  Grouping(const Executor& executor, Keys&& keys, std::int64_t num_groups,
           const GroupingOptions& options = {})
      : Grouping(Erased{}, executor, treefold::view(keys), num_groups, options) {}

  [[nodiscard]] std::int64_t num_groups() const { return offsets_.shape()[0] - 1; }
  // The number of keys.
  [[nodiscard]] std::int64_t size() const { return order_.shape()[0]; }

  // Group g is the values at order[offsets[g]] up to order[offsets[g + 1] - 1], which rise. Both are int32 if
  // that can hold `size()` and `num_groups()`, and otherwise int64.
  [[nodiscard]] const AnyBuffer& offsets() const { return offsets_; }
  [[nodiscard]] const AnyBuffer& order() const { return order_; }

 private:
  friend const detail::Presort& detail::presort_of(const Grouping& grouping);

  struct Erased {};
  Grouping(Erased, const Executor& executor, const AnyConstView& keys, std::int64_t num_groups,
           const GroupingOptions& options);

  AnyBuffer order_;
  AnyBuffer offsets_;
  std::vector<AnyBuffer> presort_memory_;
  std::shared_ptr<const detail::Presort> presort_;
};

}  // namespace treefold
