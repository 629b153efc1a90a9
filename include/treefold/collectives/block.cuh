// Reductions and scans across a block of 1 to 1024 threads, in one to three dimensions. The line is each
// thread's items in turn, with threadIdx.x moving fastest, so the result has the bits of `reduce` or `scan`
// on an array.
#pragma once

#include <concepts>
#include <type_traits>

#include "treefold/collectives/block_tree.cuh"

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

template <int count, class T, class Operator, class Count>
TREEFOLD_DEVICE T reduce_block(const T* items, const Operator& op, Count valid) {
  using Call = Collective<T, Operator>;
  const Call call(op);
  const BlockTree<typename Call::Operator, count, Count> tree(call.op, valid);
  typename Call::Accumulator values[count];
#pragma unroll
  for (int k = 0; k < count; ++k) values[k] = call.enter(items[k]);
  tree.build_for_total(values);
  return tree.empty() ? result_of_nothing(call, items[0]) : call.finish(tree.total());
}

enum class BlockScan : std::uint8_t { inclusive, from_identity, from_initial };

// Scans one leaf's `run` values in place. `earlier(add)` calls `add` on each block before them, nearest
// first.
template <BlockScan kind, int run, class Operator, class Accumulator, class Earlier>
TREEFOLD_DEVICE void scan_leaf(const Operator& op, Accumulator* values, int valid, const Accumulator& start,
                               const Earlier& earlier) {
  scan_run<run>(op, values, valid);
  constexpr int shift = kind == BlockScan::inclusive ? 0 : 1;
#pragma unroll
  for (int k = run - 1; k >= shift; --k) values[k] = values[k - shift];

  bool first_is_unset = shift == 1;
  const auto add = [&](const Accumulator& block) {
    if constexpr (shift == 1) values[0] = first_is_unset ? block : op(block, values[0]);
    first_is_unset = false;
    prepend<run - shift>(op, block, values + shift, valid - shift);
  };
  if constexpr (Operator::associative && run > 1) {
    Accumulator carry = start;
    bool carries = false;
    earlier([&](const Accumulator& block) {
      carry = carries ? op(block, carry) : block;
      carries = true;
    });
    if (carries) add(carry);
  } else {
    earlier(add);
  }
  if (kind == BlockScan::from_initial) add(start);
  if (first_is_unset) values[0] = start;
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
  const auto lanes = tree.build(values);
#pragma unroll
  for (int leaf = 0; leaf < Tree::leaves; ++leaf) {
    const int left = tree.valid_from(leaf * Tree::run);
    if (left <= 0) continue;
    // A leaf of one item has its inclusive result within its group already.
    constexpr bool from_prefix = Tree::run == 1 && kind == BlockScan::inclusive;
    if constexpr (from_prefix) values[leaf] = lanes.prefix(leaf);
    scan_leaf<kind, Tree::run>(call.op, values + leaf * Tree::run, left, start, [&](const auto& add) {
      if constexpr (!from_prefix) lanes.earlier(add, leaf);
      tree.earlier_groups(leaf, add);
    });
  }
#pragma unroll
  for (int k = 0; k < count; ++k) {
    if (tree.valid_from(k) > 0) replace(items[k], call.finish(values[k]));
  }
  return tree.empty() ? result_of_nothing(call, items[0]) : call.finish(tree.total());
}

}  // namespace detail::gpu

// Every thread of the block must make the same call. It may follow any other at once, with no barrier
// between. `op` is a built-in operator or your own, as in custom.hpp. Results have the items' type.
//
// `valid`, the same in every thread, says that only so many of the block's first items are real. A scan
// leaves the others as they are. The total of no items is the identity, or for an operator with none, the
// caller's first item.
namespace block {

// Every thread gets the total.
template <class T, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T reduce(const T& value, Operator op, Count valid = {}) {
  return detail::gpu::reduce_block<1>(&value, op, valid);
}

template <class T, int count, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T reduce(const T (&items)[count], Operator op, Count valid = {}) {
  return detail::gpu::reduce_block<count>(items, op, valid);
}

// The scans of an array work in place, and return the block's total, without any initial value.
template <class T, int count, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T inclusive_scan(T (&items)[count], Operator op, Count valid = {}) {
  return detail::gpu::scan_block<detail::gpu::BlockScan::inclusive, count>(items, items[0], op, valid);
}

// The first item gets the identity.
template <class T, int count, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T exclusive_scan(T (&items)[count], Operator op, Count valid = {}) {
  return detail::gpu::scan_block<detail::gpu::BlockScan::from_identity, count>(items, items[0], op, valid);
}

// The first item gets `initial`, and each other `initial + result`.
template <class T, int count, detail::gpu::NotANumber Operator,
          detail::gpu::ItemCount Count = detail::gpu::EveryItem>
TREEFOLD_DEVICE T exclusive_scan(T (&items)[count], std::type_identity_t<T> initial, Operator op,
                                 Count valid = {}) {
  return detail::gpu::scan_block<detail::gpu::BlockScan::from_initial, count>(items, initial, op, valid);
}

// The scans of one value return the thread's result.
template <class T, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T inclusive_scan(const T& value, Operator op, Count valid = {}) {
  T items[1] = {value};
  block::inclusive_scan(items, op, valid);
  return items[0];
}

template <class T, class Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T exclusive_scan(const T& value, Operator op, Count valid = {}) {
  T items[1] = {value};
  block::exclusive_scan(items, op, valid);
  return items[0];
}

template <class T, detail::gpu::NotANumber Operator, detail::gpu::ItemCount Count = detail::gpu::EveryItem>
  requires(!std::is_array_v<T>)
TREEFOLD_DEVICE T exclusive_scan(const T& value, std::type_identity_t<T> initial, Operator op,
                                 Count valid = {}) {
  T items[1] = {value};
  block::exclusive_scan(items, initial, op, valid);
  return items[0];
}

}  // namespace block
}  // namespace treefold
