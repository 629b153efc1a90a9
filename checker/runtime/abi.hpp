// The parts of the CUDA runtime's binary interface that are the same in every toolkit since 12.0. They are
// declared here so that the checker builds without one; a test compares them with the headers.
#pragma once

#include <cstddef>

#include "machine/operation.hpp"

// Each defines a function of the CUDA runtime. The second also gives it the name that it has under
// --default-stream per-thread, whose streams are taken to be the one legacy stream.
#define CUDA_CALL extern "C" [[gnu::visibility("default")]]
#define CUDA_ALIAS(name, suffix) CUDA_CALL decltype(name) name##suffix __attribute__((alias(#name)))

namespace treefold::check {

enum class Status : int {
  success = 0,
  invalid_value = 1,
  memory_allocation = 2,
  invalid_configuration = 9,
  invalid_pitch_value = 12,
  invalid_symbol = 13,
  invalid_memcpy_direction = 21,
  invalid_device_function = 98,
  invalid_device = 101,
  invalid_resource_handle = 400,
  illegal_state = 401,
  launch_out_of_resources = 701,
  assertion = 710,
  host_memory_already_registered = 712,
  host_memory_not_registered = 713,
  launch_failure = 719,
  cooperative_launch_too_large = 720,
  stream_capture_unsupported = 900
};

// Ends the call of the API that is being served.
[[noreturn]] inline void fail(Status status) { throw status; }

// As "cudaErrorInvalidValue", and as "invalid argument".
const char* name_of(Status status);
const char* text_of(Status status);

enum class CopyKind : int { host_to_host, host_to_device, device_to_host, device_to_device, inferred };

struct FunctionAttributes {
  std::size_t shared_bytes;
  std::size_t constant_bytes;
  std::size_t local_bytes;
  int most_threads;
  int registers;
  int ptx_version;
  int binary_version;
  int caches_in_l1;
  int most_dynamic_shared_bytes;
  int preferred_carveout;
  std::array<int, 6> clusters;
};
inline constexpr int most_dynamic_shared_attribute = 8;

struct PointerAttributes {
  enum class Memory : int { unregistered, host, device, managed };
  Memory memory;
  int device;
  const void* on_device;
  const void* on_host;
};

struct LaunchAttribute {
  enum class Name : int { cooperative = 2, cluster_dimension = 4, programmatic_serialization = 6 };
  Name name;
  alignas(8) std::array<std::uint32_t, 16> value;
};

struct LaunchConfiguration {
  Extent grid;
  Extent block;
  std::size_t dynamic_shared_bytes;
  void* stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

}  // namespace treefold::check
