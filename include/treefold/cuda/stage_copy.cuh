// Carries a stage of segments between global and shared memory, in the order of the elements.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/cuda/window.cuh"

namespace treefold::detail::gpu {

// The array that a stage is copied from.
template <class Source>
TREEFOLD_INLINE const auto& staged_input(const Source& source) {
  if constexpr (has_line_input<Source> || is_sparse_product<Source>) {
    return source.first;
  } else {
    return source;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
}

template <class Task>
class StageCopier {
 public:
  using Types = WindowTypes<Task>;
  using Item = typename Types::Item;

  TREEFOLD_DEVICE StageCopier(const WindowPlan& plan, const Window<Types>& window, const Stage& stage)
      : plan_(plan),
        segments_(plan.segments),
        window_(window),
        stage_(stage),
        share_(window.share()),
        element_(stage.element + share_.row),
        steps_(window.exists(share_.feature) ? (stage.items - share_.row + warp_size - 1) >> lane_bits : 0) {}

  // The whole team must call this. The stage is there when it returns.
  TREEFOLD_DEVICE void load(const typename Task::Source& source) const {
    start_loading(staged_input(source));
    start_boundaries();
    if constexpr (is_sparse_product<typename Task::Source>) multiply_by(source.second);
    wait_for_copies();
    window_.wait_for_team();
  }

  // Likewise, once the items have become results.
  TREEFOLD_DEVICE void store(const typename Task::Sink& sink) const {
    window_.wait_for_team();
    const std::int64_t offset = origin().out + element_ * segments_.along.out;
    if constexpr (moves_as_a_word) {
      if (plan_.plain_out && segments_.along.out == 1) {
        return for_each_step(reinterpret_cast<Bits*>(sink.data) + offset, 1,
                             [](int from, Bits* to) { store_streaming(to, shared_at<Bits>(from)); });
      }
    }
    with_type(sink, [&](const auto& typed) {
      const std::int64_t step = segments_.along.out * warp_size;
      auto moved = typed;
      moved.data += offset;
#pragma unroll 4
      for (int k = 0; k < steps_; ++k, moved.data += step) moved(0, shared_at<Item>(slot(k)));
    });
  }

 private:
  using Bits = Word<sizeof(Item)>;
  static constexpr bool moves_as_a_word = sizeof(Item) == 4 || sizeof(Item) == 8 || sizeof(Item) == 16;
  // Loads that pass through registers go out this many at a time: a whole number of batches covers a stage.
  static constexpr int wide_batch = Types::run_items >= 8 ? 9 : Types::run_items;
  // Converting takes more registers, which the common path would pay for in spills.
  static constexpr int narrow_batch = wide_batch > 4 ? 4 : wide_batch;

  [[nodiscard]] TREEFOLD_DEVICE Offsets origin() const { return window_.origin(share_.feature); }
  [[nodiscard]] TREEFOLD_DEVICE int slot(int step) const {
    return share_.slot + step * Types::slot_of(warp_size);
  }
  // Steps past the end repeat the last, so that no branch keeps a load from being issued early.
  [[nodiscard]] TREEFOLD_DEVICE int distance(int step) const { return ::min(step, steps_ - 1) * warp_size; }

  template <int batch>
  TREEFOLD_DEVICE void read_indices(const IndexArray& array, int first,
                                    std::int64_t (&indices)[batch]) const {
    const auto read = [&](const auto* items) {
      items += element_ * array.step;
#pragma unroll
      for (int k = 0; k < batch; ++k) indices[k] = items[distance(first + k) * array.step];
    };
    if (array.is_wide()) {
      read(static_cast<const std::int64_t*>(array.data));
    } else {
      read(static_cast<const std::uint32_t*>(array.data));
    }
  }

  // Calls `move(slot, address)` for each step, in an array whose elements are `stride` apart.
  template <class Stride, class Move, class Address>
  TREEFOLD_DEVICE void for_each_step(Address address, Stride stride, const Move& move) const {
#pragma unroll 1
    for (int first = 0; first < steps_; first += wide_batch) {
      with_count<wide_batch>(steps_ - first, [&](int count) {
#pragma unroll
        for (int k = 0; k < wide_batch; ++k, address += stride * warp_size) {
          if (k < count) move(slot(first + k), address);
        }
      });
    }
  }

  // Calls `take(first, offsets)` for each batch of steps, with where their values are.
  template <int batch, class Take>
  TREEFOLD_DEVICE void for_each_batch(const Take& take) const {
#pragma unroll 1
    for (int first = 0; first < steps_; first += batch) {
      std::int64_t offsets[batch];
      if (segments_.order.data != nullptr) {
        read_indices(segments_.order, first, offsets);
      } else {
#pragma unroll
        for (int k = 0; k < batch; ++k) offsets[k] = element_ + distance(first + k);
      }
#pragma unroll
      for (std::int64_t& offset : offsets) offset = origin().in + offset * segments_.along.in;
      take(first, offsets);
    }
  }

  template <class Input, class Offset, class Value, int batch>
  TREEFOLD_DEVICE static void read_batch(const Input& input, const Offset* offsets, Value (&values)[batch]) {
    if constexpr (is_mapped<Input>) {
      ValueOf<decltype(Input::first)> elements[batch];
      read_batch(input.first, offsets, elements);
#pragma unroll
      for (int k = 0; k < batch; ++k) values[k] = input.function(elements[k]);
    } else {
      with_type(input, [&](const auto& typed) {
#pragma unroll
        for (int k = 0; k < batch; ++k) values[k] = typed(offsets[k]);
      });
    }
  }

  template <class Input>
  TREEFOLD_DEVICE void start_loading(const Input& input) const {
    if constexpr (Staging<Input, Item>::has_array && moves_as_a_word) {
      if (plan_.plain_in) return start_copies(reinterpret_cast<const Bits*>(input.data));
    }
    constexpr int batch = narrow_batch;
    for_each_batch<batch>([&](int first, const std::int64_t* offsets) {
      Item items[batch];
      read_batch(input, offsets, items);
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (first + k < steps_) shared_at<Item>(slot(first + k)) = items[k];
      }
    });
  }

  TREEFOLD_DEVICE void start_copies(const Bits* array) const {
    constexpr int batch = wide_batch;
    if (segments_.order.data != nullptr) {
      return for_each_batch<batch>([&](int first, const std::int64_t* offsets) {
#pragma unroll
        for (int k = 0; k < batch; ++k) {
          if (first + k < steps_) start_copy<sizeof(Bits)>(slot(first + k), array + offsets[k]);
        }
      });
    }
    const Bits* from = array + (origin().in + element_ * segments_.along.in);
    const auto copy = [](int to, const Bits* address) {
      // A matrix is read once, and should not push its vector out of L2.
      if constexpr (is_sparse_product<typename Task::Source>) {
        start_streaming_copy<sizeof(Bits)>(to, address);
      } else {
        start_copy<sizeof(Bits)>(to, address);
      }
    };
    if (segments_.along.in == 1) return for_each_step(from, 1, copy);
    for_each_step(from, segments_.along.in, copy);
  }

  // The first and the last lie at the stage's ends, wherever their offsets do.
  TREEFOLD_DEVICE void start_boundaries() const {
    const Boundaries boundaries = window_.boundaries(stage_);
    if (lane_index() < 2) boundaries.set(lane_index() * stage_.segments, lane_index() * stage_.items);
    if (stage_.segments == 1) return;
    const IndexArray& offsets = segments_.offsets;
    const std::int64_t step = offsets.step * (offsets.is_wide() ? 2 : 1);
    const auto* from = static_cast<const unsigned*>(offsets.data) +
                       (stage_.segment + (1 + lane_index()) * boundaries.direction) * step;
#pragma unroll 1
    for (int k = 1 + lane_index(); k < stage_.segments;
         k += warp_size, from += warp_size * boundaries.direction * step)
      start_copy<4>(boundaries.slot(k), from);
  }

  // A thread multiplies only what it has copied itself.
  template <class Vector>
  TREEFOLD_DEVICE void multiply_by(const Vector& vector) const {
    const IndexArray& columns = segments_.columns;
    if (plan_.plain_product) {
      const Load<Item> plain = {static_cast<const Item*>(vector.data)};
      if (columns.is_wide()) return multiply_through<1>(columns.as<std::uint64_t>(), plain);
      return multiply_through<2>(columns.as<std::uint32_t>(), plain);
    }
#pragma unroll 1
    for (int first = 0; first < steps_; first += narrow_batch) {
      std::int64_t offsets[narrow_batch];
      read_indices(columns, first, offsets);
      bool in_range = true;
#pragma unroll
      for (std::int64_t& offset : offsets) {
        in_range &= is_below(offset, plan_.column_limit);
        offset *= segments_.along.in2;
      }
      if (!in_range) return report_column(first);
      multiply_batch<narrow_batch>(vector, first, offsets);
    }
  }

  // For dense columns, of which `batches` fit the registers together.
  template <int batches, class Column>
  TREEFOLD_DEVICE void multiply_through(const Column* columns, const Load<Item>& vector) const {
    constexpr int span = batches * wide_batch;
    columns += element_;
#pragma unroll 1
    for (int first = 0; first < steps_; first += span, columns += span * warp_size) {
      Column offsets[span] = {};
      Column highest = 0;
#pragma unroll
      for (int k = 0; k < span; ++k) {
        if (k < steps_ - first) offsets[k] = load_streaming(columns + k * warp_size);
      }
#pragma unroll
      for (const Column column : offsets) highest = column > highest ? column : highest;
      if (highest >= static_cast<std::uint64_t>(plan_.column_limit)) return report_column(first);
      if (first == 0 && share_.row == warp_size - 1) prefetch_vector(vector.data, highest);
#pragma unroll
      for (int k = 0; k < span; k += wide_batch) multiply_batch<wide_batch>(vector, first + k, offsets + k);
    }
  }

  // In a band or a stencil the highest column moves on by one for each row, and would always be the first to
  // ask for its part of the vector. So a window fetches the part that a later one is likely to reach.
  TREEFOLD_DEVICE void prefetch_vector(const Item* vector, std::int64_t highest) const {
    constexpr int margin = 2 * vector_bytes / sizeof(Item);  // for rounding both ends down
    const int count = stage_.segments + margin;
    const std::int64_t first = highest + plan_.prefetch_windows * stage_.segments;
    if (stage_.segments < 2 || first + count > plan_.column_limit) return;
    prefetch_to_l2(reinterpret_cast<std::uintptr_t>(vector + first) / vector_bytes * vector_bytes,
                   count * static_cast<int>(sizeof(Item)) & -vector_bytes);
  }

  template <int batch, class Vector, class Offset>
  TREEFOLD_DEVICE void multiply_batch(const Vector& vector, int first, const Offset* offsets) const {
    Item factors[batch];
    read_batch(vector, offsets, factors);
    wait_for_copies();
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      if (k < steps_ - first)
        shared_at<Item>(slot(first + k)) = multiply(shared_at<Item>(slot(first + k)), factors[k]);
    }
  }

  TREEFOLD_DEVICE void report_column(int first) const {
    std::int64_t element = element_ + first * warp_size;
    while (is_below(segments_.columns.natural(element), plan_.column_limit)) element += warp_size;
    plan_.windows.faults.report(segments_.column_fault(element));
  }

  const WindowPlan& plan_;
  const Segments& segments_;
  const Window<Types>& window_;
  const Stage& stage_;
  typename Window<Types>::Share share_;
  std::int64_t element_;  // the thread's first
  int steps_;
};

}  // namespace treefold::detail::gpu
