// Several temporary arrays from one allocation.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "backend.hpp"

namespace treefold::detail {

struct Room {
  std::int64_t elements;
  std::size_t element_bytes;
};

// Calls `queue(arrays)`, with an aligned pointer for each room that lasts for the work that it queues.
template <std::size_t number, class Queue>
void with_temporaries(const Backend& backend, const Room (&rooms)[number], const Queue& queue) {
  constexpr std::int64_t alignment = 256;
  std::array<std::int64_t, number + 1> starts = {};
  for (std::size_t k = 0; k < number; ++k) {
    const std::int64_t bytes = rooms[k].elements * static_cast<std::int64_t>(rooms[k].element_bytes);
    starts[k + 1] = starts[k] + (bytes / alignment + 1) * alignment;
  }
  backend.with_temporary(starts[number], [&](void* memory) {
    std::array<void*, number> arrays = {};
    for (std::size_t k = 0; k < number; ++k) arrays[k] = static_cast<std::byte*>(memory) + starts[k];
    queue(arrays);
  });
}

}  // namespace treefold::detail
