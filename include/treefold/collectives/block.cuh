// Reductions and scans across a block of 1 to 1024 threads, in one to three dimensions. The line is each
// thread's items in turn, with threadIdx.x moving fastest, so the result has the bits of `reduce` or `scan`
// on an array.
#pragma once

#include <concepts>
#include <type_traits>

#include "treefold/collectives/block_tree.cuh"
#include "treefold/collectives/rake.cuh"

namespace treefold {
namespace detail::gpu {

template <class Count>
concept ItemCount = std::integral<Count> || std::is_same_v<Count, EveryItem>;

// Items may have const members, so they cannot be assigned.
template <class T>
TREEFOLD_DEVICE void replace(T& item, const T& value) {
  __builtin_memcpy(static_cast<void*>(&item), &value, sizeof(T));
}

template <class Call, class T>
TREEFOLD_DEVICE T result_of_nothing(const Call& call, const T& own) {
  if constexpr (Call::has_identity) {
    return call.finish(call.identity());
  } else {
    return own;
  }
}

template <class Operator, class Count>
inline constexpr bool fits_rake =
    std::is_same_v<Count, EveryItem> &&
    (sizeof(typename Operator::Accumulator) == 4 || sizeof(typename Operator::Accumulator) == 8);

// A thread's items must be one block of the tree. Raking saves nothing where a warp needs only one
// instruction.
template <class Operator, int count, class Count>
inline constexpr bool may_rake_total = fits_rake<Operator, Count> && HasNeutral<Operator> &&
                                       (count & (count - 1)) == 0 && !reduces_in_one_instruction<Operator>;

template <int count, class T, class Operator, class Count>
TREEFOLD_DEVICE T reduce_block(const T* items, const Operator& op, Count valid) {
  using Call = Collective<T, Operator>;
  const Call call(op);
  const BlockTree<typename Call::Operator, count, Count> tree(call.op, valid);
  typename Call::Accumulator values[count];
#pragma unroll
  for (int k = 0; k < count; ++k) values[k] = call.enter(items[k]);
  if constexpr (may_rake_total<typename Call::Operator, count, Count>) {
    if (Rake<typename Call::Accumulator>::reduces(threads_in_block())) {
      auto& rake = Rake<typename Call::Accumulator>::get();
      rake.reduce(call.op, reduce_run<count>(call.op, values), thread_in_block(), threads_in_block());
      return call.finish(rake.total());
    }
  }
  tree.build_for_total(values);
  return tree.empty() ? gpu::result_of_nothing(call, items[0]) : call.finish(tree.total());
}

// A thread's total is all that later threads need of it, if it is one item, or if any bracketing will do.
template <class Operator, int count, class Count>
inline constexpr bool may_rake =
    fits_rake<Operator, Count> && (count == 1 || (Operator::associative && HasNeutral<Operator>));

// Both return the total, unless the block is empty.
template <BlockScan kind, int count, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator scan_by_raking(const Operator& op, Accumulator* values,
                                           const Accumulator& start) {
  Rake<Accumulator>& rake = Rake<Accumulator>::get();
  if constexpr (count == 1) {
    values[0] = rake.template scan<kind>(op, values[0], start, thread_in_block(), threads_in_block());
  } else {
    Accumulator own = values[0];
#pragma unroll
    for (int k = 1; k < count; ++k) own = op(own, values[k]);
    const Accumulator before = rake.template scan<BlockScan::from_identity>(
        op, own, op.neutral(), thread_in_block(), threads_in_block());
    scan_leaf<kind, count>(op, values, count, start, [&](const auto& add) { add(before); });
  }
  return rake.total();
}

template <BlockScan kind, class Tree, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator scan_by_tree(const Tree& tree, const Operator& op, Accumulator* values,
                                         const Accumulator& start) {
  const auto lanes = tree.build(values);
#pragma unroll
  for (int leaf = 0; leaf < Tree::leaves; ++leaf) {
    const int left = tree.valid_from(leaf * Tree::run);
    if (left <= 0) continue;
    // A leaf of one item has its inclusive result within its group already.
    constexpr bool from_prefix = Tree::run == 1 && kind == BlockScan::inclusive;
    if constexpr (from_prefix) values[leaf] = lanes.prefix(leaf);
    scan_leaf<kind, Tree::run>(op, values + leaf * Tree::run, left, start, [&](const auto& add) {
      if constexpr (!from_prefix) lanes.earlier(add, leaf);
      tree.earlier_groups(leaf, add);
    });
  }
  return tree.empty() ? start : tree.total();
}

template <BlockScan kind, int count, class T, class Operator, class Count>
TREEFOLD_DEVICE T scan_block(T* items, const T& initial, const Operator& op, Count valid) {
  using Call = Collective<T, Operator>;
  using Tree = BlockTree<typename Call::Operator, count, Count>;
  const Call call(op);
  auto start = call.enter(initial);
  if constexpr (kind == BlockScan::from_identity) start = call.identity();
  const Tree tree(call.op, valid);
  typename Call::Accumulator values[count];
#pragma unroll
  for (int k = 0; k < count; ++k) values[k] = call.enter(items[k]);
  const auto total = [&] {
    if constexpr (may_rake<typename Call::Operator, count, Count>) {
      if (Rake<typename Call::Accumulator>::takes(threads_in_block()))
        return scan_by_raking<kind, count>(call.op, values, start);
    }
    return scan_by_tree<kind>(tree, call.op, values, start);
  }();
#pragma unroll
  for (int k = 0; k < count; ++k) {
    if (tree.valid_from(k) > 0) gpu::replace(items[k], call.finish(values[k]));
  }
  return tree.empty() ? gpu::result_of_nothing(call, items[0]) : call.finish(total);
}

}  // namespace detail::gpu

// Every thread of the block must make the same call. It may follow any other at once, with no barrier
// between. `op` is a built-in operator or your own, as in custom.hpp. Results have the items' type.
//
// `valid_count`, the same in every thread, says that only so many of the block's first items are real. A scan
// leaves the others as they are. The total of no items is the identity, or for an operator with none, the
// caller's first item.
namespace block {

// Every thread gets the total.
template <class T, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T reduce(const T& value, Operator op, Count valid_count = {}) {
  return detail::gpu::reduce_block<1>(&value, op, valid_count);
}

template <class T, int count, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T reduce(const T (&items)[count], Operator op, Count valid_count = {}) {
  return detail::gpu::reduce_block<count>(items, op, valid_count);
}

// The scans of an array work in place, and return the block's total, without any initial value.
template <class T, int count, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T inclusive_scan(T (&items)[count], Operator op, Count valid_count = {}) {
  return detail::gpu::scan_block<detail::gpu::BlockScan::inclusive, count>(items, items[0], op, valid_count);
}

// The first item gets the identity.
template <class T, int count, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T exclusive_scan(T (&items)[count], Operator op, Count valid_count = {}) {
  return detail::gpu::scan_block<detail::gpu::BlockScan::from_identity, count>(items, items[0], op,
                                                                               valid_count);
}

// The first item gets `initial`, and each other `initial + result`.
template <class T, int count, detail::gpu::NotANumber Operator,
          detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T exclusive_scan(T (&items)[count], std::type_identity_t<T> initial, Operator op,
                                 Count valid_count = {}) {
  return detail::gpu::scan_block<detail::gpu::BlockScan::from_initial, count>(items, initial, op,
                                                                              valid_count);
}

// The scans of one value return the thread's result.
template <class T, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T inclusive_scan(const T& value, Operator op, Count valid_count = {}) {
  T items[1] = {value};
  block::inclusive_scan(items, op, valid_count);
  return items[0];
}

template <class T, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T exclusive_scan(const T& value, Operator op, Count valid_count = {}) {
  T items[1] = {value};
  block::exclusive_scan(items, op, valid_count);
  return items[0];
}

template <class T, detail::gpu::NotANumber Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T exclusive_scan(const T& value, std::type_identity_t<T> initial, Operator op,
                                 Count valid_count = {}) {
  T items[1] = {value};
  block::exclusive_scan(items, initial, op, valid_count);
  return items[0];
}

}  // namespace block
}  // namespace treefold
