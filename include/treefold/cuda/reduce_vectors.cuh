// Reduces a warp's whole span of adjacent, aligned elements, loaded as vectors.
#pragma once

#include <cstdint>

#include "treefold/core/order.hpp"
#include "treefold/cuda/packed_sum.cuh"
#include "treefold/cuda/staging.cuh"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/lines.hpp"

namespace treefold::detail::gpu {

// The total of a warp's vectors, where a lane has one from each row of 32. `position` is that of its first
// value.
template <int rows, int width, class Operator, class ValueAt>
TREEFOLD_DEVICE auto reduce_vector_rows(const Operator& op, std::int64_t position, const ValueAt& value_at) {
  typename Operator::Accumulator totals[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    typename Operator::Accumulator values[width];
#pragma unroll
    for (int k = 0; k < width; ++k)
      values[k] = op.enter(value_at(row, k), position + (row * warp_size * width + k));
    totals[row] = reduce_run<width>(op, values);
  }
  return reduce_warp_rows<rows>(op, totals);
}

// Positions decide ties, so a lane can find its own winner first, and make a 64-bit position only once.
template <int rows, int width, class T, class ValueAt>
TREEFOLD_DEVICE auto reduce_vector_rows(const ArgExtremum<T>& op, std::int64_t position,
                                        const ValueAt& value_at) {
  auto best = op.extremum.neutral();
  int winner = 0;
#pragma unroll
  for (int row = 0; row < rows; ++row) {
#pragma unroll
    for (int k = 0; k < width; ++k) {
      const auto key = op.extremum.enter(value_at(row, k), 0);
      winner = key > best ? row * warp_size * width + k : winner;
      best = op.extremum(best, key);
    }
  }
  const auto top = reduce_lanes(op.extremum, best);
  const unsigned index = best == top ? winner + lane_index() * width : ~0U;
  const unsigned first = ~reduce_lanes(Extremum<unsigned>{}, ~index);
  return typename ArgExtremum<T>::Accumulator{top, position - lane_index() * width + first};
}

// How many elements of a typed array fill a vector, or 0 if they cannot.
template <class Input>
inline constexpr int vector_width = 0;
template <class Value, class Stored>
inline constexpr int vector_width<Load<Value, Stored>> =
    vector_bytes % sizeof(Stored) == 0 ? vector_bytes / sizeof(Stored) : 0;

template <class Value, class Stored>
TREEFOLD_DEVICE bool starts_a_vector(const Load<Value, Stored>& array, std::int64_t offset) {
  return reinterpret_cast<std::uintptr_t>(array.data + offset) % vector_bytes == 0;
}

// A lane's vector from each row of 32, as the array's values.
template <int rows, class Value, class Stored>
class LoadedVectors {
 public:
  TREEFOLD_DEVICE LoadedVectors(const Load<Value, Stored>& array, std::int64_t offset) {
    const uint4* from = reinterpret_cast<const uint4*>(array.data + offset) + lane_index();
#pragma unroll
    for (int row = 0; row < rows; ++row) vectors_[row] = from[row * warp_size];
  }
  TREEFOLD_DEVICE Value operator()(int row, int k) const {
    return convert<Value>(bits_as<Chunk<Stored, vector_bytes / sizeof(Stored)>>(vectors_[row]).item[k]);
  }
  TREEFOLD_DEVICE const uint4& operator[](int row) const { return vectors_[row]; }

 private:
  uint4 vectors_[rows];
};

template <int rows, class Value, class Stored>
TREEFOLD_DEVICE LoadedVectors<rows, Value, Stored> load_vectors(const Load<Value, Stored>& array,
                                                                std::int64_t offset) {
  return {array, offset};
}

// One run for each lane.
template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_vectors(const Task& task, std::int64_t offset,
                                                          std::int64_t position) {
  using Types = TileTypes<Task>;
  constexpr int rows = Types::run_items / Types::chunk_items;
  const auto items = load_vectors<rows>(
      Load<typename Types::Item>{reinterpret_cast<const typename Types::Item*>(task.source.data)}, offset);
  if constexpr (Types::sums_packed) {
    PackedSum<typename Types::In::Element> sum;
#pragma unroll
    for (int row = 0; row < rows; ++row) sum.add(items[row]);
    return widened(static_cast<int>(reduce_lanes(Sum<unsigned>{}, static_cast<unsigned>(sum.total()))));
  } else {
    return reduce_vector_rows<rows, Types::chunk_items>(
        task.op, position + lane_index() * Types::chunk_items,
        [&](int row, int k) { return Types::value_of(items(row, k)); });
  }
}

// Reduces a whole span of a Mapped source with vector loads, if its inputs allow. A second one must be like
// the first, or the same all along the line, as a variance's mean is.
template <class Task>
TREEFOLD_DEVICE bool reduce_mapped_vectors(const Task& task, Offsets place, int second_step,
                                           std::int64_t position, typename Task::Accumulator& total) {
  [[maybe_unused]] const auto& first = task.source.first;
  [[maybe_unused]] const auto& second = task.source.second;
  constexpr int width = vector_width<decltype(Task::Source::first)>;
  if constexpr (width > 0 && width <= TileTypes<Task>::run_items) {
    constexpr int rows = TileTypes<Task>::run_items / width;
    if (!starts_a_vector(first, place.in)) return false;
    const auto reduce = [&](const auto& apply) {
      total = reduce_vector_rows<rows, width>(task.op, position + lane_index() * width, [&](int row, int k) {
        return TileTypes<Task>::value_of(apply(row, k));
      });
      return true;
    };
    if constexpr (!Task::Source::has_second) {
      const auto a = load_vectors<rows>(first, place.in);
      return reduce([&](int row, int k) { return task.source.function(a(row, k)); });
    } else if (second_step == 0) {
      const auto a = load_vectors<rows>(first, place.in);
      const auto b = second(place.in2);
      return reduce([&](int row, int k) { return task.source.function(a(row, k), b); });
    } else if constexpr (vector_width<decltype(Task::Source::second)> == width) {
      if (second_step != 1 || !starts_a_vector(second, place.in2)) return false;
      const auto a = load_vectors<rows>(first, place.in);
      const auto b = load_vectors<rows>(second, place.in2);
      return reduce([&](int row, int k) { return task.source.function(a(row, k), b(row, k)); });
    }
  }
  return false;
}

}  // namespace treefold::detail::gpu
