#include "array.hpp"

#include <unistd.h>

#include <cstdint>

#include "status.hpp"

namespace treefold::cli {

AnyConstView Array::view() const {
  AnyConstView result = storage.view();
  if (layout == Layout::column_major) result.strides = column_major_strides(result.shape);
  return result;
}

std::string describe(DType type, const Dims& shape) {
  return formatted("{} {}", name(type), to_string(shape));
}

std::size_t size_in_bytes(DType type, const Dims& shape) {
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(element_count(shape), size_of(type), &bytes)) {
    fail("{} is past the limit of 2^63 - 1 bytes", describe(type, shape));
  }
  return static_cast<std::size_t>(bytes);
}

AnyBuffer allocate_on_host(DType type, const Dims& shape) {
  const std::size_t bytes = size_in_bytes(type, shape);
  const std::int64_t memory = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  if (memory > 0 && std::cmp_greater(bytes, memory)) {
    fail("{} takes {} bytes, but this machine has {} bytes of memory", describe(type, shape), bytes, memory);
  }
  return {on_cpu(), type, shape};
}

std::string_view bytes_of(const AnyBuffer& on_host) {
  return {static_cast<const char*>(on_host.data()), on_host.size_bytes()};
}

Array copy_to_device(const Executor& executor, const Array& on_host) {
  Array copy = {AnyBuffer(executor, on_host.storage.dtype(), on_host.storage.shape()), on_host.layout};
  copy.storage.copy_from_host(on_host.storage.data(), on_host.storage.size_bytes());
  return copy;
}

AnyBuffer copy_to_host(const AnyBuffer& on_device) {
  AnyBuffer copy = allocate_on_host(on_device.dtype(), on_device.shape());
  on_device.copy_to_host(copy.data(), copy.size_bytes());
  return copy;
}

}  // namespace treefold::cli
