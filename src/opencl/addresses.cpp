#include "opencl/addresses.hpp"

#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>

#include "opencl/address_range.hpp"

namespace treefold::detail::opencl {
namespace {

// An address is the tag, a slot and an offset. A buffer starts in the middle of its slot, so that a pointer
// that is a little before it can be told from one in another.
constexpr int offset_bits = 42;
constexpr std::int64_t slots = std::int64_t{1} << (opencl_address_bit - offset_bits);
constexpr std::int64_t middle = std::int64_t{1} << (offset_bits - 1);

class Registry {
 public:
  // Never destroyed, since a driver may report a buffer's end while the program exits.
  static Registry& only() {
    static auto& registry = *new Registry;
    return registry;
  }

  std::optional<std::int64_t> slot_of(cl_mem buffer) {
    const std::scoped_lock lock(mutex_);
    const auto found = slot_of_.find(buffer);
    return found == slot_of_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Location> in_slot(std::int64_t slot) {
    const std::scoped_lock lock(mutex_);
    const auto found = in_slot_.find(slot);
    return found == in_slot_.end() ? std::nullopt : std::optional(found->second);
  }

  // Slots are taken in turn, so that a released buffer's address stays invalid for as long as it can.
  std::int64_t add(const Location& start) {
    const std::scoped_lock lock(mutex_);
    if (std::ssize(in_slot_) == slots)
      fail(ErrorKind::memory, "treefold can know of ", slots, " OpenCL buffers at once");
    while (in_slot_.contains(next_)) next_ = (next_ + 1) % slots;
    const auto [entry, is_new] = slot_of_.emplace(start.buffer, next_);
    if (is_new) in_slot_.emplace(std::exchange(next_, (next_ + 1) % slots), start);
    return entry->second;
  }

  void remove(cl_mem buffer) {
    const std::scoped_lock lock(mutex_);
    if (const auto entry = slot_of_.extract(buffer)) in_slot_.erase(entry.mapped());
  }

 private:
  std::mutex mutex_;
  std::unordered_map<cl_mem, std::int64_t> slot_of_;
  std::unordered_map<std::int64_t, Location> in_slot_;
  std::int64_t next_ = 0;
};

template <class T>
T ask(cl_mem buffer, cl_mem_info question) {
  return info<T>(api().GetMemObjectInfo, buffer, question);
}

void CL_CALLBACK forget(cl_mem buffer, void* /*data*/) { Registry::only().remove(buffer); }

std::int64_t enrol(cl_mem buffer) {
  const auto bytes = static_cast<std::int64_t>(ask<std::size_t>(buffer, CL_MEM_SIZE));
  if (bytes >= middle) fail(ErrorKind::value, "a buffer has ", bytes, " bytes, but the limit is 2^41 - 1");
  const Location start = {buffer, ask<cl_context>(buffer, CL_MEM_CONTEXT),
                          ask<cl_mem_flags>(buffer, CL_MEM_FLAGS), bytes, 0};
  check(api().SetMemObjectDestructorCallback(buffer, forget, nullptr), "watch for a buffer's release");
  return Registry::only().add(start);
}

}  // namespace

void* address_of(cl_mem buffer) {
  if (buffer == nullptr) return nullptr;
  auto slot = Registry::only().slot_of(buffer);
  if (!slot) {
    if (ask<cl_mem_object_type>(buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
      fail(ErrorKind::value, "the cl_mem is an image or a pipe, but must be a buffer");
    if (cl_mem parent = ask<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT); parent != nullptr)
      return static_cast<std::byte*>(address_of(parent)) + ask<std::size_t>(buffer, CL_MEM_OFFSET);
    slot = enrol(buffer);
  }
  return reinterpret_cast<void*>(((slots + *slot) << offset_bits) +
                                 middle);  // NOLINT(performance-no-int-to-ptr)
}

Location locate(const void* address, std::string_view what) {
  const auto bits = reinterpret_cast<std::intptr_t>(address);
  const std::int64_t slot = (bits >> offset_bits) - slots;
  if (!is_opencl_address(address)) {
    fail(ErrorKind::device, what,
         " is in no OpenCL buffer; copy it with to_device, or for a cl_mem use view<T> or ",
         "opencl_pointer");
  }
  auto location = Registry::only().in_slot(slot);
  if (!location) fail(ErrorKind::device, what, " is in an OpenCL buffer that has been released");
  location->byte_offset = bits % (2 * middle) - middle;
  return *location;
}

}  // namespace treefold::detail::opencl
