// Reads the elements of segments, which may lie wherever `order` says, and may need a second input by column
// or by line. All that is hidden behind pointers, so an operator's kernels are compiled once.
#pragma once

#include "treefold/cpu/transfer.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

template <class Index>
void widen_from(const IndexArray& indices, std::int64_t first, std::int64_t count, std::int64_t* wide) {
  const Load<std::int64_t, Index> source = {static_cast<const Index*>(indices.data)};
  if (indices.step == 1) return load_stretch(source, first, KnownStep<1>{}, count, wide);
  load_stretch(source, first * indices.step, indices.step, count, wide);
}

// Writes `count` indices from `first` on, of an array of 32 or 64 bits.
inline void widen(const IndexArray& indices, std::int64_t first, std::int64_t count, std::int64_t* wide) {
  if (indices.is_wide()) return widen_from<std::int64_t>(indices, first, count, wide);
  if (indices.dtype == DType::int32) return widen_from<std::int32_t>(indices, first, count, wide);
  widen_from<std::uint32_t>(indices, first, count, wide);
}

template <class Source, class Value>
void gather(const Source& source, const Picks& picks, Value* values) {
  with_type(source, [&]<class Typed>(const Typed& typed) {
    const auto [starts, count, width, step] = picks;
    if (width == 1) {
      for (std::int64_t row = 0; row < count; ++row) values[row] = typed(starts[row]);
    } else if (copies_numbers<Typed> && step == 1) {
      for (std::int64_t row = 0; row < count; ++row)
        load_stretch(typed, starts[row], KnownStep<1>{}, width, values + row * width);
    } else {
      for (std::int64_t row = 0; row < count; ++row) {
        for (std::int64_t i = 0; i < width; ++i) values[row * width + i] = typed(starts[row] + i * step);
      }
    }
  });
}

// `source` and `segments` must outlive it.
template <class Source, class Value>
class SegmentSource {
 public:
  SegmentSource(const Source& source, const Segments& segments) : source_(source), segments_(segments) {}

  // Valid while this is. Its patches are placed as by `SegmentPlan::place_of`.
  [[nodiscard]] ErasedSegmentSource erased() const {
    const auto gather_batch = [](const void* self, const Patch& patch, const Batch& batch, void* values) {
      static_cast<const SegmentSource*>(self)->read(patch, &batch, static_cast<Value*>(values));
    };
    const auto gather_lines = [](const void* self, const Patch& patch, void* values) {
      static_cast<const SegmentSource*>(self)->read(patch, nullptr, static_cast<Value*>(values));
    };
    return {{is_indirect() ? nullptr : plain_array(), this, gather_lines}, gather_batch};
  }

 private:
  [[nodiscard]] bool is_indirect() const {
    return segments_.order.data != nullptr || segments_.columns.data != nullptr;
  }

  [[nodiscard]] const Value* plain_array() const {
    if constexpr (std::is_same_v<Source, LoadAnySkipping<Value>>) {
      return source_.skip_nan ? nullptr : array_to_read<Value, LoadAny<Value>>(source_);
    } else {
      return array_to_read<Value>(source_);
    }
  }

  // With no batch, the patch lies within one segment.
  void read(const Patch& patch, const Batch* batch, Value* values) const {
    if (!is_indirect() && !(has_line_input<Source> && batch != nullptr))
      return gather(source_, patch, values);
    const bool one_feature = batch != nullptr || patch.inner.step.per_line != 0;
    const Axis along = one_feature ? patch.inner : patch.outer;
    const Axis features = one_feature ? patch.outer : patch.inner;
    Scratch<std::int64_t> starts(along.extent);
    locate_values(patch.place, along, starts.data());
    if (!one_feature) prefetch_rows(patch.place, along, features);
    const Picks picks = {starts.data(), along.extent, features.extent, features.step.in};
    if constexpr (!is_mapped<Source>) {
      gather(source_, picks, values);
    } else {
      const std::int64_t size = patch.size();
      Scratch<ValueOf<decltype(Source::first)>> first(size);
      gather(source_.first, picks, first.data());
      if constexpr (Source::has_second) {
        Scratch<ValueOf<decltype(Source::second)>> second(size);
        locate_seconds(patch.place, along.extent, batch, starts.data());
        gather(source_.second, Picks{starts.data(), along.extent, features.extent, features.step.in2},
               second.data());
        apply(size, values, first.data(), second.data());
      } else {
        apply(size, values, first.data());
      }
    }
  }

  template <class... Inputs>
  void apply(std::int64_t size, Value* __restrict values, const Inputs*... inputs) const {
    for (std::int64_t i = 0; i < size; ++i) values[i] = source_.function(inputs[i]...);
  }

  void locate_values(const Offsets place, const Axis along, std::int64_t* starts) const {
    if (segments_.order.data == nullptr) {
      for (std::int64_t i = 0; i < along.extent; ++i) starts[i] = place.in + i * along.step.in;
      return;
    }
    widen(segments_.order, place.per_line, along.extent, starts);
    for (std::int64_t i = 0; i < along.extent; ++i)
      starts[i] = place.in + (starts[i] - place.per_line) * along.step.in;
  }

  // Asks for the rows that `order` will come to soon, which may be in later segments.
  void prefetch_rows(const Offsets place, const Axis along, const Axis features) const {
    const Value* const array = plain_array();
    if (array == nullptr || features.step.in != 1) return;
    const std::int64_t first = place.per_line + prefetched_rows;
    const std::int64_t bytes = std::min<std::int64_t>(features.extent * sizeof(Value), prefetch_bytes / 4);
    for (std::int64_t element = first; element < std::min(first + along.extent, segments_.elements);
         ++element) {
      const Value* row =
          array + (place.in + (segments_.order.natural(element) - place.per_line) * along.step.in);
      for (std::int64_t byte = 0; byte < bytes; byte += cache_line_bytes)
        __builtin_prefetch(reinterpret_cast<const char*>(row) + byte, 0, 2);
    }
  }

  void locate_seconds(const Offsets place, std::int64_t count, const Batch* batch,
                      std::int64_t* starts) const {
    if constexpr (is_sparse_product<Source>) {
      widen(segments_.columns, place.per_line, count, starts);
      for (std::int64_t i = 0; i < count; ++i) {
        if (!is_below(starts[i], segments_.column_count)) throw_column_fault(segments_);
        starts[i] = place.in2 + starts[i] * segments_.along.in2;
      }
    } else if (batch == nullptr) {
      std::fill_n(starts, count, place.in2);
    } else {
      for (std::int64_t k = 0; k < batch->count; ++k)
        starts = std::fill_n(starts, batch->length(k), place.in2 + k * segments_.next.in2);
    }
  }

  const Source& source_;
  const Segments& segments_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
