// Moves a thread's evenly spaced elements between global memory and registers.
#pragma once

#include <cstdint>

#include "treefold/core/order.hpp"
#include "treefold/cuda/staging.cuh"
#include "treefold/plan/direct.hpp"

namespace treefold::detail::gpu {

// Calls `visitor(k, access, offset)` for the first `valid` of `count` elements. An array is handed over
// already moved to the element, with an offset of 0.
template <int count, class Access, class Int, class Visitor>
TREEFOLD_DEVICE void for_each_element(const Access& access, std::int64_t offset, Int step, int valid,
                                      const Visitor& visitor) {
  if constexpr (requires { access.data + offset; }) {
    Access moved = {access.data + offset};
#pragma unroll
    for (int k = 0; k < count; ++k, moved.data += step) {
      if (k < valid) visitor(k, moved, 0);
    }
  } else {
#pragma unroll
    for (int k = 0; k < count; ++k, offset += step) {
      if (k < valid) visitor(k, access, offset);
    }
  }
}

// Elements are converted only when all are loaded, so that no load waits for the one before.
template <int count, class Input, class Int>
TREEFOLD_DEVICE void load_input(const Input& input, std::int64_t offset, Int step, int valid,
                                ValueOf<Input>* values) {
  with_type(input, [&](const auto& typed) {
    if constexpr (requires { typed.data; }) {
      using Stored = std::remove_cvref_t<decltype(*typed.data)>;
      Stored loaded[count] = {};
      for_each_element<count>(Load<Stored>{typed.data}, offset, step, valid,
                              [&](int k, const auto& source, std::int64_t at) { loaded[k] = source(at); });
#pragma unroll
      for (int k = 0; k < count; ++k) values[k] = convert<ValueOf<Input>>(loaded[k]);
    } else {
#pragma unroll
      for (int k = 0; k < count; ++k) values[k] = k < valid ? typed(offset + k * step) : ValueOf<Input>{};
    }
  });
}

template <class Source>
inline constexpr int input_bytes = sizeof(ValueOf<decltype(Source::first)>) +
                                   (Source::has_second ? sizeof(ValueOf<decltype(Source::second)>) : 0);

// The function may branch, so a batch of its inputs is loaded first. `step` is Offsets or ShortOffsets.
template <int count, class Function, class First, class Second, class Step, class Item>
TREEFOLD_DEVICE void load_mapped(const Mapped<Function, First, Second>& source, Offsets place,
                                 const Step& step, int valid, Item* items) {
  constexpr bool two = Mapped<Function, First, Second>::has_second;
  if constexpr (count > 1 && count * input_bytes<Mapped<Function, First, Second>> > run_target_bytes) {
    load_mapped<count / 2>(source, place, step, valid, items);
    load_mapped<count / 2>(source, place + step * (count / 2), step, valid - count / 2, items + count / 2);
  } else {
    ValueOf<First> first[count];
    [[maybe_unused]] ValueOf<Second> second[count];
    load_input<count>(source.first, place.in, step.in, valid, first);
    if constexpr (two) load_input<count>(source.second, place.in2, step.in2, valid, second);
#pragma unroll
    for (int k = 0; k < count; ++k) {
      if (k >= valid) continue;
      if constexpr (two) {
        items[k] = source.function(first[k], second[k]);
      } else {
        items[k] = source.function(first[k]);
      }
    }
  }
}

// Loading and entering are apart so that every load can be issued before the first is needed.
template <int count, class Task>
TREEFOLD_DEVICE void load_items(const Task& task, Offsets place, ShortOffsets step, int valid,
                                typename TileTypes<Task>::Item* items) {
  if constexpr (is_mapped<typename Task::Source>) {
    load_mapped<count>(task.source, place, step, valid, items);
  } else {
    for_each_element<count>(TileTypes<Task>::In::of_items(task.source), place.in, step.in, valid,
                            [&](int k, const auto& source, std::int64_t at) { items[k] = source(at); });
  }
}

// Pads with the neutral element. The items' positions are `position_step` apart.
template <int count, class Task>
TREEFOLD_DEVICE void enter_items(const Task& task, const typename TileTypes<Task>::Item* items,
                                 std::int64_t position, int position_step, int valid,
                                 typename Task::Accumulator* values) {
#pragma unroll
  for (int k = 0; k < count; ++k) {
    values[k] = k < valid ? task.op.enter(TileTypes<Task>::value_of(items[k]), position + k * position_step)
                          : task.op.neutral();
  }
}

template <int count, class Task>
TREEFOLD_DEVICE void load_values(const Task& task, Offsets place, ShortOffsets step, std::int64_t position,
                                 int position_step, int valid, typename Task::Accumulator* values) {
  with_count<count>(valid, [&](int known) {
    typename TileTypes<Task>::Item items[count] = {};
    load_items<count>(task, place, step, known, items);
    enter_items<count>(task, items, position, position_step, known, values);
  });
}

struct Anywhere {
  TREEFOLD_DEVICE bool operator()(const void* /*address*/) const { return true; }
};

// The array behind a sink, and a result as it goes into that.
template <class Sink>
TREEFOLD_DEVICE const Sink& array_of(const Sink& sink) {
  return sink;  // NOLINT(bugprone-return-const-ref-from-parameter)
}
template <class Function, class Sink>
TREEFOLD_DEVICE const Sink& array_of(const MappedSink<Function, Sink>& mapped) {
  return mapped.sink;
}
template <class Sink, class Output>
TREEFOLD_DEVICE Output stored_by(const Sink& /*sink*/, const Output& result) {
  return result;
}
template <class Function, class Sink, class Output>
TREEFOLD_DEVICE auto stored_by(const MappedSink<Function, Sink>& mapped, const Output& result) {
  return mapped.function(result);
}

// Only the results for which `wanted(address)` holds are stored.
template <int count, class Task, class Wanted = Anywhere>
TREEFOLD_DEVICE void store_results(const Task& task, std::int64_t offset, int step, int valid,
                                   const typename Task::Accumulator* values, const Wanted& wanted = {}) {
  using Stored = std::remove_pointer_t<decltype(array_of(task.sink).data)>;
  for_each_element<count>(
      array_of(task.sink), offset, step, valid, [&](int k, const auto& array, std::int64_t at) {
        const auto result = convert<Stored>(stored_by(task.sink, task.op.finish(values[k])));
        if (!wanted(array.data + at)) return;
        if constexpr (alignof(Stored) == sizeof(Stored)) {
          store_streaming(array.data + at, result);
        } else {
          array.data[at] = result;
        }
      });
}

}  // namespace treefold::detail::gpu
