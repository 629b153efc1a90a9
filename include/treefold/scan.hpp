// Scans along one axis.
#pragma once

#include <utility>

#include "treefold/core/op.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"
#include "treefold/options.hpp"

namespace treefold {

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
