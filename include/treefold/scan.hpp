// Scans along one axis.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "treefold/core/op.hpp"
#include "treefold/core/scalar.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

struct ScanOptions {
  // Negative counts from the end. With none, the line is the whole array in row-major order.
  std::optional<std::int64_t> axis = std::nullopt;
  bool exclusive = false;                        // result i leaves out element i
  bool reverse = false;                          // flip the line, scan, flip back
  std::optional<Scalar> initial = std::nullopt;  // each result is `initial + scan(line)[i]`
};

namespace detail {
void scan(const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
          const ScanOptions& options);
}  // namespace detail

// `out` has the shape of `in`; with no axis it may also be flat. Its type picks the accumulator. It may be
// `in` itself, but must not overlap it in any other way.
template <Viewable In, Viewable Out>
void scan(const Executor& executor, In&& in, Out&& out, Op op, const ScanOptions& options = {}) {
  detail::scan(executor, treefold::view(in), treefold::view(std::forward<Out>(out)), op, options);
}

}  // namespace treefold
