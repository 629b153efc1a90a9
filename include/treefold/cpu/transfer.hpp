// Presents tiles to the kernels as contiguous rows: where they lie if possible, else through a buffer.
#pragma once

#include "treefold/cpu/convert.hpp"
#include "treefold/cpu/target.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// Whether elements of `type` can be used as T with no conversion. Signedness makes no difference.
template <class T>
constexpr bool same_bits(DType type) {
  return category(type) == category(dtype_of<T>) && size_of(type) == sizeof(T);
}

// The array of T behind a source or sink, or null if there is none. Stored bools need not be 0 or 1.
template <class T, class Source>
const T* array_to_read(const Source& source) {
  if constexpr (std::is_same_v<Source, ErasedSource>) {
    return static_cast<const T*>(source.array);
  } else if constexpr (std::is_same_v<T, bool>) {
    return nullptr;
  } else if constexpr (std::is_same_v<Source, LoadAny<T>>) {
    return same_bits<T>(source.dtype) ? static_cast<const T*>(source.data) : nullptr;
  } else if constexpr (std::is_same_v<Source, Load<T>>) {
    return source.data;
  } else {
    return nullptr;
  }
}

template <class T, class Sink>
T* array_to_write(const Sink& sink) {
  if constexpr (std::is_same_v<Sink, StoreAny<T>>) {
    return same_bits<T>(sink.dtype) ? static_cast<T*>(sink.data) : nullptr;
  } else if constexpr (std::is_same_v<Sink, Store<T>>) {
    return sink.data;
  } else {
    return nullptr;
  }
}

// `source` must outlive the result.
template <class Value, class Source>
ErasedSource erase(const Source& source) {
  return {array_to_read<Value>(source), &source, [](const void* typed, const Patch& patch, void* values) {
            gather(*static_cast<const Source*>(typed), patch, static_cast<Value*>(values));
          }};
}

// What a thread's tiles have in common.
struct TileLayout {
  const Axes& along;
  Offsets across;  // from line to line
  Strategy strategy;
  std::int64_t largest;

  // Between the elements that a vector holds. A kernel needs that to be 1.
  [[nodiscard]] Offsets within_row() const { return strategy == Strategy::runs ? along.back().step : across; }
  [[nodiscard]] Offsets between_rows() const { return strategy == Strategy::runs ? across : along[0].step; }
  [[nodiscard]] std::int64_t row_length(const Tile& tile) const {
    return strategy == Strategy::runs ? tile.length : tile.width;
  }

  template <class T, class Copy>
  TREEFOLD_HOST_INLINE void for_each_patch(Tile tile, T* buffer, const Copy& copy) const {
    while (true) {
      const Patch patch = leading_patch(tile, along, across, strategy);
      copy(patch, buffer);
      if (patch.size() == tile.length * tile.width) return;
      buffer += patch.size();
      tile.position += patch.size() / tile.width;
      tile.length -= patch.size() / tile.width;
    }
  }
};

template <class Source, class Value>
class TileReader {
 public:
  TileReader(const Source& source, const TileLayout& layout)
      : source_(source),
        layout_(layout),
        array_(array_to_read<Value>(source)),
        is_direct_(array_ != nullptr && layout.along.size() == 1 && layout.within_row().in == 1),
        step_(layout.along[0].step.in),
        pitch_(layout.between_rows().in),
        buffer_(layout.largest),
        flipped_(layout.largest) {}

  // Valid until the next call.
  TREEFOLD_HOST_INLINE Rows<const Value> read(const Tile& tile) {
    if (!is_direct_) return copy_in(tile).as_const();
    return {array_ + (tile.place.in + tile.position * step_), pitch_};
  }

  // Likewise, and always a copy.
  [[gnu::noinline]] Rows<Value> copy_in(const Tile& tile) {
    layout_.for_each_patch(tile, buffer_.data(),
                           [&](const Patch& patch, Value* values) { copy_patch(patch, values); });
    return {buffer_.data(), layout_.row_length(tile)};
  }

 private:
  void copy_patch(const Patch& patch, Value* values) {
    if (is_looked_up(layout_.along)) return gather(source_, patch, values);
    if (is_word<Value> && patch.lies_crosswise<&Offsets::in>()) {
      const auto [place, outer, inner] = patch;
      Transposition matrix = {outer.extent, inner.extent, {outer.step.in, inner.step.in}, {inner.extent, 1}};
      if (array_ != nullptr) return transpose(array_ + place.in, values, sizeof(Value), matrix, Cold::from);
      // Anything else is converted in the order that it lies, if that makes long enough loops.
      const Patch flipped = patch.flipped().merged<&Offsets::in, &Offsets::in2>();
      if (flipped.inner.extent >= shortest_converted_stretch) {
        gather(source_, flipped, flipped_.data());
        matrix.from = {1, outer.extent};
        return transpose(flipped_.data(), values, sizeof(Value), matrix, Cold::neither);
      }
    }
    gather(source_, patch.merged<&Offsets::in, &Offsets::in2>(), values);
  }

  const Source& source_;
  TileLayout layout_;
  const Value* array_;
  bool is_direct_;
  std::int64_t step_;  // along a line
  std::int64_t pitch_;
  Scratch<Value> buffer_;
  Scratch<Value> flipped_;
};

template <class Sink, class Output>
class TileWriter {
 public:
  TileWriter(const Sink& sink, const TileLayout& layout)
      : sink_(sink),
        layout_(layout),
        array_(array_to_write<Output>(sink)),
        is_direct_(array_ != nullptr && layout.along.size() == 1 && layout.within_row().out == 1),
        step_(layout.along[0].step.out),
        pitch_(layout.between_rows().out),
        buffer_(layout.largest),
        flipped_(layout.largest) {}

  // Whether results go straight to the output.
  [[nodiscard]] bool is_direct() const { return is_direct_; }

  // Where to put a tile's results. `close` must follow.
  TREEFOLD_HOST_INLINE Rows<Output> open(const Tile& tile) {
    if (!is_direct_) return {buffer_.data(), layout_.row_length(tile)};
    return {array_ + (tile.place.out + tile.position * step_), pitch_};
  }

  TREEFOLD_HOST_INLINE void close(const Tile& tile) {
    if (!is_direct_) copy_out(tile);
  }

 private:
  [[gnu::noinline]] void copy_out(const Tile& tile) {
    layout_.for_each_patch(tile, buffer_.data(),
                           [&](const Patch& patch, const Output* results) { copy_patch(patch, results); });
  }

  // The reader's, backwards.
  void copy_patch(const Patch& patch, const Output* results) {
    if (is_word<Output> && patch.lies_crosswise<&Offsets::out>()) {
      const auto [place, outer, inner] = patch;
      Transposition matrix = {
          outer.extent, inner.extent, {inner.extent, 1}, {outer.step.out, inner.step.out}};
      if (array_ != nullptr) return transpose(results, array_ + place.out, sizeof(Output), matrix, Cold::to);
      const Patch flipped = patch.flipped().merged<&Offsets::out>();
      if (flipped.inner.extent >= shortest_converted_stretch) {
        matrix.to = {1, outer.extent};
        transpose(results, flipped_.data(), sizeof(Output), matrix, Cold::neither);
        return scatter(sink_, flipped, flipped_.data());
      }
    }
    scatter(sink_, patch.merged<&Offsets::out>(), results);
  }

  const Sink& sink_;
  TileLayout layout_;
  Output* array_;
  bool is_direct_;
  std::int64_t step_;  // along a line
  std::int64_t pitch_;
  Scratch<Output> buffer_;
  Scratch<Output> flipped_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
