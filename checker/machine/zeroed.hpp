// An array of zeros whose pages cost nothing until they are touched.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

namespace treefold::check {

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

template <class T>
using Zeroed = std::unique_ptr<T[], Free>;

template <class T>
Zeroed<T> zeroed(std::int64_t count) {
  void* memory = std::calloc(static_cast<std::size_t>(count) + 1, sizeof(T));
  if (memory == nullptr) throw std::bad_alloc();
  return Zeroed<T>(static_cast<T*>(memory));
}

}  // namespace treefold::check
