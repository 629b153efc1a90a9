// Oclgrind's record of which bytes of a buffer were written is right only if the host writes all of them at
// once. It forgets the rest on any other write or a fill, and overlooks mapped and wrapped host memory. So
// such a buffer is copied away and back before the next launch, after which all of it counts as written.
#include <map>
#include <mutex>
#include <set>

#include "command/opencl/preload/opencl.hpp"

namespace treefold::check {
namespace {

// OpenCL's numbers.
constexpr int invalid_buffer = -38;
constexpr std::uint64_t read_write = 1, read_only = 4, use_host_pointer = 8, copy_host_pointer = 32;
constexpr unsigned queue_context = 0x1090, buffer_type = 0x1100, buffer_flags = 0x1101, buffer_size = 0x1102,
                   buffer_context = 0x1106, buffer_parent = 0x1107, plain_buffer = 0x10f0;

struct Spare {
  Handle buffer = nullptr;
  size_t size = 0;
};

struct Buffers {
  std::mutex mutex;
  std::set<Handle> ever_filled, to_mark;
  std::map<Handle, Spare> spares;  // by context
};

// Never destroyed, since a program's own destructors may still use OpenCL.
Buffers& buffers() {
  static auto* const all = new Buffers;
  return *all;
}

template <class Value>
Value property_of(Handle object, unsigned name, const char* query = "clGetMemObjectInfo") {
  Value value{};
  call_oclgrind(query, object, name, sizeof(Value), static_cast<void*>(&value), nullptr);
  return value;
}

enum class Part { beginning, any };

int note_filling(int status, Handle buffer, Part part = Part::any) {
  if (status != success || property_of<unsigned>(buffer, buffer_type) != plain_buffer) return status;
  Handle parent = property_of<Handle>(buffer, buffer_parent);
  Handle whole = parent ? parent : buffer;
  const std::scoped_lock lock(buffers().mutex);
  // This case Oclgrind gets right, and it is how an input that was copied too short shows.
  const bool is_first = buffers().ever_filled.insert(whole).second;
  const bool is_exact = is_first && !parent && part == Part::beginning &&
                        (property_of<std::uint64_t>(buffer, buffer_flags) & read_only) != 0;
  if (!is_exact) buffers().to_mark.insert(whole);
  return status;
}

}  // namespace

void mark_filled_buffers(Handle queue, unsigned awaited_count, const Handle* awaited) {
  if (queue == nullptr) return;
  Handle context = property_of<Handle>(queue, queue_context, "clGetCommandQueueInfo");
  const std::scoped_lock lock(buffers().mutex);
  std::erase_if(buffers().to_mark, [&](Handle buffer) {
    if (property_of<Handle>(buffer, buffer_context) != context) return false;
    const size_t size = property_of<size_t>(buffer, buffer_size), start = 0;
    Spare& spare = buffers().spares[context];
    if (spare.size < size)
      spare = {call_oclgrind<Handle>("clCreateBuffer", context, read_write, size, nullptr, nullptr), size};
    for (const auto& [from, to] : {std::pair(buffer, spare.buffer), std::pair(spare.buffer, buffer)})
      call_oclgrind("clEnqueueCopyBuffer", queue, from, to, start, start, size, awaited_count, awaited,
                    nullptr);
    return true;
  });
}

// NOLINTBEGIN(readability-identifier-naming)

// A new buffer would get a released one's number, and with it that one's record. So none is ever released.
TREEFOLD_INTERCEPTED int clReleaseMemObject(Handle buffer) { return buffer ? success : invalid_buffer; }

TREEFOLD_INTERCEPTED Handle clCreateBuffer(Handle context, std::uint64_t flags, size_t size, void* host,
                                           int* status) {
  Handle buffer = call_oclgrind<Handle>(__func__, context, flags, size, host, status);
  if (buffer && (flags & (use_host_pointer | copy_host_pointer)) != 0) note_filling(success, buffer);
  return buffer;
}

TREEFOLD_INTERCEPTED int clEnqueueWriteBuffer(Handle queue, Handle buffer, unsigned blocks, size_t offset,
                                              size_t size, const void* host, unsigned awaited_count,
                                              const Handle* awaited, Handle* event) {
  return note_filling(
      call_oclgrind(__func__, queue, buffer, blocks, offset, size, host, awaited_count, awaited, event),
      buffer, offset == 0 ? Part::beginning : Part::any);
}

TREEFOLD_INTERCEPTED int clEnqueueFillBuffer(Handle queue, Handle buffer, const void* pattern,
                                             size_t pattern_size, size_t offset, size_t size,
                                             unsigned awaited_count, const Handle* awaited, Handle* event) {
  return note_filling(call_oclgrind(__func__, queue, buffer, pattern, pattern_size, offset, size,
                                    awaited_count, awaited, event),
                      buffer);
}

TREEFOLD_INTERCEPTED int clEnqueueCopyBuffer(Handle queue, Handle from, Handle to, size_t from_offset,
                                             size_t to_offset, size_t size, unsigned awaited_count,
                                             const Handle* awaited, Handle* event) {
  return note_filling(
      call_oclgrind(__func__, queue, from, to, from_offset, to_offset, size, awaited_count, awaited, event),
      to);
}

TREEFOLD_INTERCEPTED int clEnqueueWriteBufferRect(Handle queue, Handle buffer, unsigned blocks,
                                                  const size_t* origin, const size_t* host_origin,
                                                  const size_t* region, size_t row, size_t slice,
                                                  size_t host_row, size_t host_slice, const void* host,
                                                  unsigned awaited_count, const Handle* awaited,
                                                  Handle* event) {
  return note_filling(call_oclgrind(__func__, queue, buffer, blocks, origin, host_origin, region, row, slice,
                                    host_row, host_slice, host, awaited_count, awaited, event),
                      buffer);
}

TREEFOLD_INTERCEPTED int clEnqueueCopyBufferRect(Handle queue, Handle from, Handle to,
                                                 const size_t* from_origin, const size_t* to_origin,
                                                 const size_t* region, size_t from_row, size_t from_slice,
                                                 size_t to_row, size_t to_slice, unsigned awaited_count,
                                                 const Handle* awaited, Handle* event) {
  return note_filling(call_oclgrind(__func__, queue, from, to, from_origin, to_origin, region, from_row,
                                    from_slice, to_row, to_slice, awaited_count, awaited, event),
                      to);
}

TREEFOLD_INTERCEPTED int clEnqueueUnmapMemObject(Handle queue, Handle buffer, void* mapped,
                                                 unsigned awaited_count, const Handle* awaited,
                                                 Handle* event) {
  return note_filling(call_oclgrind(__func__, queue, buffer, mapped, awaited_count, awaited, event), buffer);
}

// NOLINTEND(readability-identifier-naming)

}  // namespace treefold::check
