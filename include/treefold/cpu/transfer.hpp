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
  Offsets across;      // from line to line
  Offsets contiguous;  // between the elements that a vector holds; a kernel needs that to be 1
  std::int64_t largest;

  template <class T, class Copy>
  TREEFOLD_HOST_INLINE void for_each_patch(Tile tile, T* buffer, const Copy& copy) const {
    while (true) {
      const Patch patch = leading_patch(tile, along, across);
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
        array_(layout.along.size() == 1 && layout.contiguous.in == 1 ? array_to_read<Value>(source)
                                                                     : nullptr),
        pitch_(layout.along[0].step.in),
        buffer_(layout.largest) {}

  // Valid until the next call.
  TREEFOLD_HOST_INLINE Rows<const Value> read(const Tile& tile) {
    if (array_ == nullptr) return {copy_in(tile), tile.width};
    return {array_ + (tile.place.in + tile.position * pitch_), pitch_};
  }

  // Likewise, and always a copy, with rows `tile.width` apart.
  [[gnu::noinline]] Value* copy_in(const Tile& tile) {
    layout_.for_each_patch(tile, buffer_.data(),
                           [&](const Patch& patch, Value* values) { gather(source_, patch, values); });
    return buffer_.data();
  }

 private:
  const Source& source_;
  TileLayout layout_;
  const Value* array_;
  std::int64_t pitch_;
  Scratch<Value> buffer_;
};

template <class Sink, class Output>
class TileWriter {
 public:
  TileWriter(const Sink& sink, const TileLayout& layout)
      : sink_(sink),
        layout_(layout),
        array_(layout.along.size() == 1 && layout.contiguous.out == 1 ? array_to_write<Output>(sink)
                                                                      : nullptr),
        pitch_(layout.along[0].step.out),
        buffer_(layout.largest) {}

  // Where to put a tile's results. `close` must follow.
  TREEFOLD_HOST_INLINE Rows<Output> open(const Tile& tile) {
    if (array_ == nullptr) return {buffer_.data(), tile.width};
    return {array_ + (tile.place.out + tile.position * pitch_), pitch_};
  }

  TREEFOLD_HOST_INLINE void close(const Tile& tile) {
    if (array_ == nullptr) copy_out(tile);
  }

 private:
  [[gnu::noinline]] void copy_out(const Tile& tile) {
    layout_.for_each_patch(tile, buffer_.data(), [&](const Patch& patch, const Output* results) {
      scatter(sink_, patch, results);
    });
  }

  const Sink& sink_;
  TileLayout layout_;
  Output* array_;
  std::int64_t pitch_;
  Scratch<Output> buffer_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
