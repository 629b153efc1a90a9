#include "treefold/buffer.hpp"

#include "backend.hpp"
#include "message.hpp"

namespace treefold {
namespace {

std::size_t bytes_for(DType type, const Dims& shape) {
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(element_count(shape), size_of(type), &bytes)) {
    detail::fail(ErrorKind::memory, "a ", type, " buffer of shape ", shape,
                 " is past the limit of 2^63 - 1 bytes");
  }
  return static_cast<std::size_t>(bytes);
}

void check_whole(std::string_view call, std::size_t bytes, std::size_t held) {
  if (bytes != held)
    detail::fail(ErrorKind::shape, call, ": bytes is ", bytes, ", but the buffer holds ", held);
}

}  // namespace

AnyBuffer::AnyBuffer(const Executor& executor, DType type, const Dims& shape)
    : executor_(executor),
      dtype_(type),
      shape_(shape),
      size_bytes_(bytes_for(type, shape)),
      memory_(size_bytes_ == 0 ? nullptr : executor.backend().allocate(size_bytes_), Release{executor}) {}

void AnyBuffer::copy_from_host(const void* source, std::size_t bytes) {
  check_whole("copy_from_host", bytes, size_bytes_);
  if (bytes > 0) executor_.backend().copy_from_host(data(), source, bytes);
}

void AnyBuffer::copy_to_host(void* destination, std::size_t bytes) const {
  check_whole("copy_to_host", bytes, size_bytes_);
  if (bytes > 0) executor_.backend().copy_to_host(destination, data(), bytes);
}

void AnyBuffer::Release::operator()(void* memory) const noexcept { executor.backend().release(memory); }

}  // namespace treefold
