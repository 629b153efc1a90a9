#include "formats/text.hpp"

#include <cstdint>
#include <string>

#include "formats/numbers.hpp"

namespace treefold::cli {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;

// How many of the last axes come to their end with element number `count`, the first axis aside.
std::size_t axes_ended(const Dims& shape, std::int64_t count) {
  std::size_t ended = 0;
  for (int axis = shape.size() - 1; axis > 0 && count % shape[axis] == 0; --axis) {
    count /= shape[axis];
    ++ended;
  }
  return ended;
}

}  // namespace

void write_text(const TextArray& array, std::int64_t first, std::string_view elements, const Sink& sink) {
  const Dims& shape = array.shape;
  const std::int64_t total = element_count(shape);
  const std::int64_t end = first + static_cast<std::int64_t>(elements.size() / size_of(array.type));
  const char* element = elements.data();
  std::string text;
  for (std::int64_t count = first + 1; count <= end; ++count, element += size_of(array.type)) {
    append_number(text, array.type, element);
    const std::size_t line_breaks = shape.size() < 2 || count == total ? 1 : axes_ended(shape, count);
    if (line_breaks == 0) text += ' ';
    text.append(line_breaks, '\n');
    if (text.size() >= chunk_bytes || count == end) {
      sink(text);
      text.clear();
    }
  }
}

}  // namespace treefold::cli
