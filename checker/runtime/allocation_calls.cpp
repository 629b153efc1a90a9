// Allocating memory, and asking about it.
#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

constexpr std::size_t largest_allocation = std::size_t{1} << 38;  // more would fail on any card
constexpr std::size_t pitch_step = 512;

std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

Status allocate(void** pointer, std::size_t bytes, Storage storage, const char* name) {
  return serve([&](Runtime& runtime) {
    result_at(pointer) = nullptr;
    if (bytes == 0) return;
    if (bytes > largest_allocation) fail(Status::memory_allocation);
    Region& region =
        runtime.machine.memory.allocate({storage, name, static_cast<std::int64_t>(bytes), host_trace()});
    if (storage == Storage::managed) region.poison();
    runtime.host_has_results |= region.host_reaches();
    *pointer = std::bit_cast<void*>(region.base());
  });
}

Region& region_starting_at(Runtime& runtime, const void* pointer, bool is_pinned) {
  Region* region = runtime.machine.memory.find(address_of(pointer));
  if (region == nullptr || region->is_freed() || region->base() != address_of(pointer) ||
      (region->storage() == Storage::pinned) != is_pinned || region->nameplate().made.addresses.empty())
    fail(Status::invalid_value);
  return *region;
}

Status free_after_waiting(void* pointer, bool is_pinned) {
  return serve([&](Runtime& runtime) {
    if (pointer == nullptr) return;
    runtime.free(region_starting_at(runtime, pointer, is_pinned), host_trace());
    runtime.streams.finish_all();
  });
}

}  // namespace

CUDA_CALL Status cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, Storage::device, "a global array");
}
CUDA_CALL Status cudaMallocManaged(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, Storage::managed, "a managed array");
}
CUDA_CALL Status cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, Storage::pinned, "a pinned array");
}
CUDA_CALL Status cudaHostAlloc(void** pointer, std::size_t bytes) { return cudaMallocHost(pointer, bytes); }
CUDA_CALL Status cudaMallocAsync(void** pointer, std::size_t bytes) { return cudaMalloc(pointer, bytes); }
CUDA_CALL Status cudaMallocFromPoolAsync(void** pointer, std::size_t bytes) {
  return cudaMalloc(pointer, bytes);
}

CUDA_CALL Status cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  if (pitch == nullptr) return last_error = Status::invalid_value;
  *pitch = (width + pitch_step - 1) / pitch_step * pitch_step;
  return cudaMalloc(pointer, *pitch * height);
}

CUDA_CALL Status cudaFree(void* pointer) { return free_after_waiting(pointer, false); }
CUDA_CALL Status cudaFreeHost(void* pointer) { return free_after_waiting(pointer, true); }

// A graph would allocate and free anew each time, so it keeps the memory.
CUDA_CALL Status cudaFreeAsync(void* pointer, void* stream) {
  return serve([&](Runtime& runtime) {
    Stream& queue = runtime.streams.of(stream);
    if (pointer == nullptr || queue.capture != nullptr) return;
    Region& region = region_starting_at(runtime, pointer, false);
    const Operation& freeing =
        runtime.machine.begin({.name = "cudaFreeAsync", .where = host_trace(), .stream = queue.index});
    runtime.machine.announce(
        &Listener::transferred,
        Transfer{freeing, runtime.streams.place(queue, freeing, false), region, 0, region.bytes(), true});
    runtime.free(region, freeing.where);
  });
}

CUDA_CALL Status cudaHostRegister(void* pointer, std::size_t bytes) {
  return serve([&](Runtime& runtime) {
    if (pointer == nullptr || bytes == 0) fail(Status::invalid_value);
    if (runtime.machine.memory.find(address_of(pointer)) != nullptr)
      fail(Status::host_memory_already_registered);
    runtime.machine.memory.adopt(
        {Storage::pinned, "registered host memory", static_cast<std::int64_t>(bytes), host_trace()}, pointer);
    runtime.host_has_results = true;
  });
}

CUDA_CALL Status cudaHostUnregister(void* pointer) {
  const Status status = free_after_waiting(pointer, true);
  return status == Status::invalid_value ? last_error = Status::host_memory_not_registered : status;
}

CUDA_CALL Status cudaPointerGetAttributes(PointerAttributes* attributes, const void* pointer) {
  using Where = PointerAttributes::Memory;
  return serve([&](Runtime& runtime) {
    const Region* region = runtime.machine.memory.find(address_of(pointer));
    if (region == nullptr || region->is_freed()) {
      result_at(attributes) = {Where::unregistered, -2, nullptr, pointer};
    } else if (region->host_reaches()) {
      result_at(attributes) = {region->storage() == Storage::managed ? Where::managed : Where::host, 0,
                               pointer, pointer};
    } else {
      result_at(attributes) = {Where::device, 0, pointer, nullptr};
    }
  });
}

CUDA_CALL Status cudaHostGetDevicePointer(void** on_device, void* on_host) {
  return serve([&](Runtime& runtime) {
    const Region* region = runtime.machine.memory.find(address_of(on_host));
    if (region == nullptr || !region->host_reaches()) fail(Status::invalid_value);
    result_at(on_device) = on_host;
  });
}

CUDA_CALL Status cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return serve([&](Runtime& runtime) {
    result_at(pointer) = std::bit_cast<void*>(runtime.symbols.variable(symbol).base());
  });
}

CUDA_CALL Status cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return serve([&](Runtime& runtime) {
    result_at(bytes) = static_cast<std::size_t>(runtime.symbols.variable(symbol).bytes());
  });
}

CUDA_CALL Status cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return serve([&](Runtime& runtime) {
    result_at(total) = static_cast<std::size_t>(runtime.settings.memory_limit);
    result_at(free) = *total - static_cast<std::size_t>(runtime.machine.memory.allocated());
  });
}

// There is only one pool, and it keeps nothing.
CUDA_CALL Status cudaMemPoolCreate(void** pool) {
  return serve([&](Runtime& runtime) { result_at(pool) = &runtime.machine.memory; });
}
CUDA_CALL Status cudaDeviceGetDefaultMemPool(void** pool) { return cudaMemPoolCreate(pool); }
CUDA_CALL Status cudaDeviceGetMemPool(void** pool) { return cudaMemPoolCreate(pool); }

CUDA_ALIAS(cudaMallocAsync, _ptsz);
CUDA_ALIAS(cudaMallocFromPoolAsync, _ptsz);
CUDA_ALIAS(cudaFreeAsync, _ptsz);

}  // namespace treefold::check
