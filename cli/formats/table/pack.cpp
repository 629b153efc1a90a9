#include "formats/table/pack.hpp"

#include <bit>
#include <type_traits>
#include <utility>

#include "treefold/core/convert.hpp"

namespace treefold::cli {
namespace {

template <class T>
T element_of(std::uint64_t word, std::uint64_t imaginary) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(word);
  } else if constexpr (detail::is_complex<T>) {
    return {element_of<typename T::Part>(word, 0), element_of<typename T::Part>(imaginary, 0)};
  } else {
    return detail::convert<T>(std::bit_cast<double>(word));
  }
}

template <class T>
void pack_as(Words& words, Words* imaginary, std::span<const std::size_t> places, T* row) {
  std::size_t column = 0;
  for (std::size_t index = 0; index < words.block_count(); ++index) {
    const bool has_parts = imaginary != nullptr && index < imaginary->block_count();
    const std::span block = words.block(index);
    const std::span parts = has_parts ? imaginary->block(index) : std::span<std::uint64_t>();
    const auto element = [&](std::size_t i) {
      return element_of<T>(block[i], i < parts.size() ? parts[i] : 0);
    };
    if (places.empty()) {
      for (std::size_t i = 0; i < block.size(); ++i) *row++ = element(i);
    } else {
      for (std::size_t i = 0; i < block.size(); ++i) {
        row[places[column]] = element(i);
        if (++column == places.size()) row += std::exchange(column, 0);
      }
    }
    words.release(index);
    if (has_parts) imaginary->release(index);
  }
}

}  // namespace

void pack(Words& words, Words* imaginary, std::span<const std::size_t> places, AnyBuffer& array) {
  detail::visit_dtype(array.dtype(), [&]<class T>(detail::Tag<T>) {
    pack_as(words, imaginary, places, static_cast<T*>(array.data()));
  });
}

}  // namespace treefold::cli
