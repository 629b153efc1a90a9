// Reductions and scans of an array whose leading axis is split among MPI ranks, in rank order, with the bits
// of a single call. Link treefold::mpi.
//
// Every rank of the communicator must make the call, each with any executor and any number of rows. If they
// disagree, or one fails, all throw the same Error.
#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "treefold/mpi/channel.hpp"
#include "treefold/treefold.hpp"

namespace treefold::mpi {

// As `reduce` of the whole array, and every rank gets the result. The axes must include the leading one.
// `out` may be on the executor's device or, if its view says so, on the host.
template <Viewable In, Viewable Out>
void allreduce(MPI_Comm communicator, const Executor& executor, In&& in, Out&& out, Op op,
               const ReduceOptions& options = {}) {
  detail::MpiChannel channel(communicator);
  detail::ranks::allreduce(channel, executor, treefold::view(in), treefold::view(std::forward<Out>(out)), op,
                           options);
}

template <Element T, Viewable In>
T allreduce(MPI_Comm communicator, const Executor& executor, In&& in, Op op,
            const ReduceOptions& options = {}) {
  T result{};
  mpi::allreduce(communicator, executor, in, View<T>{Space::host, &result, 0, {}, {}}, op, options);
  return result;
}

template <Viewable In, Op op>
auto allreduce(MPI_Comm communicator, const Executor& executor, In&& in, OpTag<op> /*tag*/,
               const ReduceOptions& options = {}) {
  return mpi::allreduce<Result<op, detail::ElementOf<In>>, In&>(communicator, executor, in, op, options);
}

// Each rank gets its own rows of the whole array's `scan`, along axis 0 or along all.
template <Viewable In, Viewable Out>
void scan(MPI_Comm communicator, const Executor& executor, In&& in, Out&& out, Op op,
          const ScanOptions& options = {}) {
  detail::MpiChannel channel(communicator);
  detail::ranks::scan(channel, executor, treefold::view(in), treefold::view(std::forward<Out>(out)), op,
                      options);
}

// As `dot` of two whole arrays that are split alike. `out` is as for `allreduce`.
template <Viewable X, Viewable Y, Viewable Out>
void dot(MPI_Comm communicator, const Executor& executor, X&& x, Y&& y, Out&& out,
         const DotOptions& options = {}) {
  detail::MpiChannel channel(communicator);
  detail::ranks::dot(channel, executor, treefold::view(x), treefold::view(y),
                     treefold::view(std::forward<Out>(out)), options);
}

template <Element T, Viewable X, Viewable Y>
T dot(MPI_Comm communicator, const Executor& executor, X&& x, Y&& y) {
  T result{};
  mpi::dot(communicator, executor, x, y, View<T>{Space::host, &result, 0, {}, {}});
  return result;
}

template <Viewable X, Viewable Y>
auto dot(MPI_Comm communicator, const Executor& executor, X&& x, Y&& y) {
  using T = detail::ElementOf<X>;
  static_assert(dtype_of<T> == dtype_of<detail::ElementOf<Y>>,
                "treefold: for arrays of two types, name the result's, as in mpi::dot<double>(...)");
  return mpi::dot<Result<Op::sum, T>, X&, Y&>(communicator, executor, x, y);
}

// Merges the ranks' accumulators, whose rows must follow each other in rank order or in its reverse.
inline Merged merge(MPI_Comm communicator, const Accumulator& own) {
  detail::MpiChannel channel(communicator);
  return detail::ranks::merge(channel, own);
}

// Runs work of this rank's own, such as reading its share. If that throws on any rank, this throws on all.
inline void together(MPI_Comm communicator, const std::function<void()>& work) {
  detail::MpiChannel channel(communicator);
  detail::ranks::together(channel, work);
}

// Throws on all ranks unless all give the same text.
inline void check_same(MPI_Comm communicator, std::string_view text) {
  detail::MpiChannel channel(communicator);
  detail::ranks::check_same(channel, text);
}

}  // namespace treefold::mpi
