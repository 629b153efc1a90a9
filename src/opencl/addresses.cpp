#include "opencl/addresses.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <tuple>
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

enum class Owner : bool { caller, library };

// It never learns that a caller's buffer is gone: NVIDIA's driver reports that only after it has given the
// handle to another. So a handle's facts are renewed each time that it is viewed, and if the slots run out,
// the callers' buffers that have gone unused for longest are forgotten.
class Registry {
 public:
  // Never destroyed, so that a static object's destructor finds it.
  static Registry& only() {
    static auto& registry = *new Registry;
    return registry;
  }

  std::int64_t enter(const Location& start, Owner owner) {
    const std::scoped_lock lock(mutex_);
    auto found = slot_of_.find(start.buffer);
    if (found == slot_of_.end()) {
      const std::int64_t slot = free_slot();
      found = slot_of_.emplace(start.buffer, slot).first;
    }
    Entry& entry = in_slot_[found->second];
    entry = {start, std::max(owner, entry.owner), ++clock_};
    return found->second;
  }

  std::optional<Location> use(std::int64_t slot) {
    const std::scoped_lock lock(mutex_);
    const auto found = in_slot_.find(slot);
    if (found == in_slot_.end()) return std::nullopt;
    found->second.last_use = ++clock_;
    return found->second.start;
  }

  Owned<cl_mem> remove(std::int64_t slot) {
    const std::scoped_lock lock(mutex_);
    cl_mem buffer = in_slot_.extract(slot).mapped().start.buffer;
    slot_of_.erase(buffer);
    return Owned<cl_mem>(buffer);
  }

 private:
  struct Entry {
    Location start = {};
    Owner owner = Owner::caller;
    std::int64_t last_use = 0;
  };

  // They are taken in turn, so that a released buffer's address stays invalid for as long as it can.
  std::int64_t free_slot() {
    if (std::ssize(in_slot_) == slots) {
      std::erase_if(in_slot_, [&](const auto& item) {
        const Entry& entry = item.second;
        return entry.owner == Owner::caller && entry.last_use < clock_ - slots / 2 &&
               slot_of_.erase(entry.start.buffer) > 0;
      });
    }
    if (std::ssize(in_slot_) == slots)
      fail(ErrorKind::memory, "treefold can know of ", slots, " OpenCL buffers at once");
    while (in_slot_.contains(next_)) next_ = (next_ + 1) % slots;
    return std::exchange(next_, (next_ + 1) % slots);
  }

  std::mutex mutex_;
  std::unordered_map<cl_mem, std::int64_t> slot_of_;
  std::unordered_map<std::int64_t, Entry> in_slot_;
  std::int64_t next_ = 0;
  std::int64_t clock_ = 0;
};

template <class T>
T ask(cl_mem buffer, cl_mem_info question) {
  return info<T>(api().GetMemObjectInfo, buffer, question);
}

void* enrol(cl_mem buffer, Owner owner) {
  const auto bytes = static_cast<std::int64_t>(ask<std::size_t>(buffer, CL_MEM_SIZE));
  if (bytes >= middle) fail(ErrorKind::value, "a buffer has ", bytes, " bytes, but the limit is 2^41 - 1");
  const std::int64_t slot = Registry::only().enter(
      {buffer, ask<cl_context>(buffer, CL_MEM_CONTEXT), ask<cl_mem_flags>(buffer, CL_MEM_FLAGS), bytes, 0},
      owner);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(((slots + slot) << offset_bits) + middle);
}

std::int64_t slot_of(const void* address) {
  return (reinterpret_cast<std::intptr_t>(address) >> offset_bits) - slots;
}

}  // namespace

void* address_of(cl_mem buffer) {
  if (buffer == nullptr) return nullptr;
  if (ask<cl_mem_object_type>(buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    fail(ErrorKind::value, "the cl_mem is an image or a pipe, but must be a buffer");
  auto* parent = ask<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (parent == nullptr) return enrol(buffer, Owner::caller);
  return static_cast<std::byte*>(enrol(parent, Owner::caller)) + ask<std::size_t>(buffer, CL_MEM_OFFSET);
}

OwnedBuffer adopt(Owned<cl_mem> buffer) {
  OwnedBuffer adopted(enrol(buffer.get(), Owner::library));
  std::ignore = buffer.release();
  return adopted;
}

void ReleaseBuffer::operator()(void* address) const noexcept { Registry::only().remove(slot_of(address)); }

Location locate(const void* address, std::string_view what) {
  if (!is_opencl_address(address)) {
    fail(ErrorKind::device, what,
         " is in no OpenCL buffer; copy it with to_device, or for a cl_mem use view<T> or ",
         "opencl_pointer");
  }
  auto location = Registry::only().use(slot_of(address));
  if (!location) fail(ErrorKind::device, what, " is in an OpenCL buffer that has been released");
  location->byte_offset = reinterpret_cast<std::intptr_t>(address) % (2 * middle) - middle;
  return *location;
}

}  // namespace treefold::detail::opencl
