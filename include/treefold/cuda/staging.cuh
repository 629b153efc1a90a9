// What a tile holds in shared memory for each kind of source and sink. Those are its items.
#pragma once

#include <cstdint>

#include "treefold/core/access.hpp"
#include "treefold/core/operators.hpp"
#include "treefold/cuda/instructions.cuh"
#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

// A byte may hold more than a bool may.
template <class T>
using ItemFor = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

// In general the items are the operator's values or outputs, and each passes through the source or sink.
template <class Access, class Value>
struct Staging {
  using Element = Value;
  using Item = ItemFor<Element>;
  static constexpr bool has_array = false;
  static ArrayFacts facts(const Access& /*access*/) { return {}; }
  TREEFOLD_DEVICE static Access of_items(const Access& access) { return access; }
};

// A typed array is staged as it is stored, so that a tile holds more of a narrow type.
template <template <class, class> class Typed, class Value, class Stored>
  requires is_one_of<Typed<Value, Stored>, Load<Value, Stored>, Store<Value, Stored>>
struct Staging<Typed<Value, Stored>, Value> {
  using Element = Stored;
  using Item = ItemFor<Element>;
  static constexpr bool has_array = true;
  static ArrayFacts facts(const Typed<Value, Stored>& access) {
    return {reinterpret_cast<std::uintptr_t>(access.data), sizeof(Stored), true};
  }
  TREEFOLD_DEVICE static Typed<Stored, Stored> of_items(const Typed<Value, Stored>& access) {
    return {access.data};
  }
};

// An array typed at run time is copied as it is when it needs no conversion.
template <template <class> class Any, class Value>
  requires is_one_of<Any<Value>, LoadAny<Value>, StoreAny<Value>>
struct Staging<Any<Value>, Value> {
  using Element = Value;
  using Item = ItemFor<Element>;
  static constexpr bool has_array = true;
  static ArrayFacts facts(const Any<Value>& access) {
    const bool plain = size_of(access.dtype) == sizeof(Item) &&
                       (sizeof(Item) == 1 || category(access.dtype) == category(dtype_of<Value>));
    return {reinterpret_cast<std::uintptr_t>(access.data), static_cast<int>(size_of(access.dtype)), plain};
  }
  TREEFOLD_DEVICE static Any<Value> of_items(const Any<Value>& access) { return access; }
};

template <class Value>
struct Staging<LoadAnySkipping<Value>, Value> : Staging<LoadAny<Value>, Value> {
  static ArrayFacts facts(const LoadAnySkipping<Value>& access) {
    ArrayFacts facts = Staging<LoadAny<Value>, Value>::facts(access);
    facts.plain &= !access.skip_nan;
    return facts;
  }
  TREEFOLD_DEVICE static LoadAnySkipping<Value> of_items(const LoadAnySkipping<Value>& access) {
    return access;
  }
};

// The compile-time facts of a task's tiles.
template <class Task>
struct TileTypes {
  using Operator = typename Task::Operator;
  using Accumulator = typename Operator::Accumulator;
  using In = Staging<typename Task::Source, typename Operator::Value>;
  using Out = Staging<typename Task::Sink, typename Operator::Output>;
  using Item = typename In::Item;

  static constexpr RunLayout layout = RunLayout::of(sizeof(Item), sizeof(Accumulator));
  static constexpr int item_bytes = layout.item_bytes;
  static constexpr int chunk_items = layout.chunk_items;
  static constexpr int run_items = layout.items;
  static constexpr int run_bytes = layout.bytes;
  static constexpr int part_items = [] {
    int items = chunk_items;
    while (items < run_items && 2 * items * sizeof(Accumulator) <= part_target_bytes) items *= 2;
    return items;
  }();
  static constexpr int register_run = register_items(sizeof(Accumulator));
  static constexpr bool has_vectors = chunk_items * item_bytes == vector_bytes;
  // Whether tiles have the shifted and dealt grains. Wider items move fast enough one by one, and the kernels
  // that convert are too many.
  static constexpr bool cuts_vectors =
      has_vectors && item_bytes <= 4 && In::has_array && !is_typed_at_run_time<typename Task::Source>;
  // Whether narrow integers are added up in 32 bits, several to an instruction, and widened afterwards.
  static constexpr bool sums_packed = std::is_same_v<Operator, Sum<std::uint64_t>> && item_bytes <= 2;
  // Whether a scan's accumulators can take the place of its items, and its results theirs.
  static constexpr bool holds_accumulators =
      has_vectors && sizeof(Accumulator) == item_bytes && sizeof(typename Out::Item) == item_bytes;

  TREEFOLD_DEVICE static typename Operator::Value value_of(Item item) {
    return convert<typename Operator::Value>(convert<typename In::Element>(item));
  }
  TREEFOLD_DEVICE static typename Out::Item result_of(const Operator& op, const Accumulator& value) {
    return convert<typename Out::Item>(op.finish(value));
  }
  // Where an item lies in shared memory, from the start of its line.
  TREEFOLD_DEVICE static int slot_of(unsigned position) {
    return static_cast<int>(position * item_bytes +
                            position / run_items * (run_bytes - run_items * item_bytes));
  }
  // The accumulator that follows a run's items.
  TREEFOLD_DEVICE static Accumulator& node(int line_slot, int run) {
    return shared_at<Accumulator>(line_slot + run * run_bytes + run_items * item_bytes);
  }
};

// `number` clamped to [0, limit].
TREEFOLD_DEVICE int clamped(std::int64_t number, int limit) {
  return number < limit ? (number > 0 ? static_cast<int>(number) : 0) : limit;
}

template <class Item, int count>
struct alignas(vector_bytes) Chunk {
  Item item[count];

  // Through words, since the compiler would otherwise split the access by item.
  TREEFOLD_DEVICE static Chunk read(int slot) { return bits_as<Chunk>(Vectors(shared_at<Vectors>(slot))); }
  TREEFOLD_DEVICE void write(int slot) const { shared_at<Vectors>(slot) = bits_as<Vectors>(*this); }

 private:
  struct Vectors {
    uint4 vector[count * sizeof(Item) / vector_bytes];
  };
};

}  // namespace treefold::detail::gpu
