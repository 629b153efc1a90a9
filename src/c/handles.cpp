// The C interface's executors and buffers.
#include <limits>

#include "c/guard.hpp"
#include "treefold/buffer.hpp"
#include "treefold/opencl.hpp"

namespace tf = treefold;
using tf::detail::c::Arguments;
using tf::detail::c::guarded;

struct treefold_buffer {  // NOLINT(readability-identifier-naming): C's name
  tf::AnyBuffer bytes;
};

namespace {

// Wraps what `make(arguments)` returns in a new handle.
template <class Handle, class Make>
treefold_status create(std::string_view call, std::string_view name, Handle** handle, const Make& make) {
  return guarded(call, [&](const Arguments& read) {
    *read.not_null(name, handle) = nullptr;
    *handle = new Handle{make(read)};
  });
}

}  // namespace

treefold_status treefold_on_cpu(int32_t threads, treefold_executor** executor) {
  return create("on_cpu", "executor", executor,
                [&](const Arguments&) { return tf::on_cpu({.threads = threads}); });
}

treefold_status treefold_on_cuda(void* stream, int32_t device, treefold_executor** executor) {
  return create("on_cuda", "executor", executor, [&](const Arguments&) {
    return tf::on_cuda(static_cast<CUstream_st*>(stream),
                       {.device = device == -1 ? std::nullopt : std::optional<int>(device)});
  });
}

treefold_status treefold_on_opencl(void* queue, int32_t device, int32_t accept_different_bits,
                                   treefold_executor** executor) {
  return create("on_opencl", "executor", executor, [&](const Arguments&) {
    const tf::OpenClOptions options = {device == -1 ? std::nullopt : std::optional<int>(device),
                                       accept_different_bits != 0};
    return queue == nullptr ? tf::on_opencl(options)
                            : tf::on_opencl(static_cast<_cl_command_queue*>(queue), options);
  });
}

treefold_status treefold_opencl_pointer(void* buffer, void** data) {
  return guarded("opencl_pointer", [&](const Arguments& read) {
    *read.not_null("data", data) = tf::opencl_pointer(static_cast<_cl_mem*>(read.not_null("buffer", buffer)));
  });
}

treefold_status treefold_on_device(const char* name, treefold_executor** executor) {
  return create("on_device", "executor", executor,
                [&](const Arguments& read) { return tf::on_device(read.not_null("name", name)); });
}

treefold_status treefold_wait(const treefold_executor* executor) {
  return guarded("wait", [&](const Arguments& read) { read.executor(executor).wait(); });
}

void treefold_executor_release(treefold_executor* executor) { delete executor; }

treefold_status treefold_buffer_allocate(const treefold_executor* executor, size_t bytes,
                                         treefold_buffer** buffer) {
  return create("buffer_allocate", "buffer", buffer, [&](const Arguments& read) {
    if (bytes > std::numeric_limits<std::int64_t>::max())
      read.refuse(tf::ErrorKind::memory, "bytes is ", bytes, ", past the limit of 2^63 - 1");
    return tf::AnyBuffer(read.executor(executor), tf::DType::uint8, {bytes});
  });
}

void* treefold_buffer_data(treefold_buffer* buffer) {
  return buffer == nullptr ? nullptr : buffer->bytes.data();
}

treefold_status treefold_copy_from_host(treefold_buffer* buffer, const void* source, size_t bytes) {
  return guarded("copy_from_host", [&](const Arguments& read) {
    if (bytes > 0) read.not_null("source", source);
    read.not_null("buffer", buffer)->bytes.copy_from_host(source, bytes);
  });
}

treefold_status treefold_copy_to_host(const treefold_buffer* buffer, void* destination, size_t bytes) {
  return guarded("copy_to_host", [&](const Arguments& read) {
    if (bytes > 0) read.not_null("destination", destination);
    read.not_null("buffer", buffer)->bytes.copy_to_host(destination, bytes);
  });
}

void treefold_buffer_release(treefold_buffer* buffer) { delete buffer; }
