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

void write_text(const AnyBuffer& on_host, const Sink& sink) {
  const Dims& shape = on_host.shape();
  const std::int64_t total = element_count(shape);
  const char* element = bytes_of(on_host).data();
  std::string text;
  for (std::int64_t count = 1; count <= total; ++count, element += size_of(on_host.dtype())) {
    append_number(text, on_host.dtype(), element);
    const std::size_t line_breaks = shape.size() < 2 || count == total ? 1 : axes_ended(shape, count);
    if (line_breaks == 0) text += ' ';
    text.append(line_breaks, '\n');
    if (text.size() >= chunk_bytes || count == total) {
      sink(text);
      text.clear();
    }
  }
}

}  // namespace treefold::cli
