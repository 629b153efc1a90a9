#include "treefold/buffer.hpp"

#include "backend.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

std::size_t bytes_for(std::size_t element_bytes, const Dims& shape) {
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(element_count(shape), element_bytes, &bytes)) {
    fail(ErrorKind::memory, "a buffer of shape ", shape, ", with elements of ", element_bytes,
         " bytes, is past the limit of 2^63 - 1 bytes");
  }
  return static_cast<std::size_t>(bytes);
}

void check_whole(std::string_view call, std::size_t bytes, std::size_t held) {
  if (bytes != held) fail(ErrorKind::shape, call, ": bytes is ", bytes, ", but the buffer holds ", held);
}

}  // namespace

Storage::Storage(const Executor& executor, std::size_t element_bytes, const Dims& shape)
    : executor_(executor),
      shape_(shape),
      size_bytes_(bytes_for(element_bytes, shape)),
      memory_(size_bytes_ == 0 ? nullptr : executor.backend().allocate(size_bytes_), Release{executor}) {}

void Storage::copy_from_host(const void* source, std::size_t bytes) {
  check_whole("copy_from_host", bytes, size_bytes_);
  if (bytes > 0) executor_.backend().copy_from_host(data(), source, bytes);
}

void Storage::copy_to_host(void* destination, std::size_t bytes) const {
  check_whole("copy_to_host", bytes, size_bytes_);
  if (bytes > 0) executor_.backend().copy_to_host(destination, data(), bytes);
}

void Storage::Release::operator()(void* memory) const noexcept { executor.backend().release(memory); }

}  // namespace treefold::detail
