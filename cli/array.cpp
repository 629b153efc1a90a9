#include "array.hpp"

#include <unistd.h>

#include <cstdint>
#include <limits>

#include "status.hpp"

namespace treefold::cli {

Dims dense_strides(const Dims& shape, Layout layout) {
  return layout == Layout::row_major ? row_major_strides(shape) : column_major_strides(shape);
}

AnyConstView Array::view() const {
  AnyConstView result = storage.view();
  result.strides = dense_strides(result.shape, layout);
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

std::int64_t machine_memory() {
  const std::int64_t memory = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  return memory > 0 ? memory : std::numeric_limits<std::int64_t>::max();
}

void check_fits_in_memory(std::string_view what, double bytes) {
  if (const std::int64_t memory = machine_memory(); bytes > static_cast<double>(memory)) {
    fail("{} takes {:.0f} bytes, but this machine has {} bytes of memory", what, bytes, memory);
  }
}

AnyBuffer allocate_on_host(DType type, const Dims& shape) {
  check_fits_in_memory(describe(type, shape), static_cast<double>(size_in_bytes(type, shape)));
  return {on_cpu(), type, shape};
}

std::string_view bytes_of(const AnyBuffer& on_host) {
  return {static_cast<const char*>(on_host.data()), on_host.size_bytes()};
}

std::string digest(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return formatted("{:016x}", hash);
}

AnyBuffer copy_to_device(const Executor& executor, const AnyBuffer& on_host) {
  AnyBuffer copy(executor, on_host.dtype(), on_host.shape());
  copy.copy_from_host(on_host.data(), on_host.size_bytes());
  return copy;
}

Array copy_to_device(const Executor& executor, const Array& on_host) {
  return {copy_to_device(executor, on_host.storage), on_host.layout};
}

AnyBuffer copy_to_host(const AnyBuffer& on_device) {
  AnyBuffer copy = allocate_on_host(on_device.dtype(), on_device.shape());
  on_device.copy_to_host(copy.data(), copy.size_bytes());
  return copy;
}

}  // namespace treefold::cli
