#include "treefold/grouping.hpp"

#include <algorithm>

#include "checks/views.hpp"
#include "treefold/core/message.hpp"

namespace treefold {
namespace detail {
namespace {

constexpr const char* call = "Grouping";

// Checks the arguments before anything is allocated.
AnyBuffer room_for_order(const Executor& executor, const AnyConstView& keys, std::int64_t num_groups) {
  check_vector(call, argument_of(call, "keys", keys), executor.backend());
  static_cast<void>(checked_indices(call, "keys", keys, IndexKind::key));
  if (!is_below(num_groups, max_ragged_extent + 1))
    fail(ErrorKind::value, call, ": num_groups is ", num_groups, ", but must be from 0 to 2^55");
  executor.backend().check_may_wait();
  return {executor, index_type_for(std::max(keys.shape[0], num_groups)), keys.shape};
}

}  // namespace

const Presort& presort_of(const Grouping& grouping) { return *grouping.presort_; }

}  // namespace detail

Grouping::Grouping(Erased /*tag*/, const Executor& executor, const AnyConstView& keys,
                   std::int64_t num_groups, const GroupingOptions& options)
    : order_(detail::room_for_order(executor, keys, num_groups)),
      offsets_(executor, order_.dtype(), {num_groups + 1}) {
  using namespace detail;
  const KeySort sort = {call,
                        checked_indices(call, "keys", keys, IndexKind::key),
                        size(),
                        num_groups,
                        options.drop_out_of_range ? FaultKind::none : FaultKind::key,
                        {offsets_.data(), offsets_.dtype()},
                        {order_.data(), order_.dtype()}};
  executor.backend().sort_keys(sort);
  executor.wait();  // so that no grouping of bad keys exists
  presort_ = std::make_shared<Presort>(executor.backend().plan_presort(sort, [&](std::size_t bytes) {
    return presort_memory_.emplace_back(executor, DType::uint8, Dims{bytes}).data();
  }));
  executor.wait();  // so that any stream may use this one
}

}  // namespace treefold
