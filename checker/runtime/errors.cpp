// The last error, and the errors' names.
#include <algorithm>

#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

struct Words {
  Status status;
  const char* name;
  const char* text;
};

// Programs print these, so they are CUDA's own.
constexpr auto all_words = std::to_array<Words>({
    {Status::success, "cudaSuccess", "no error"},
    {Status::invalid_value, "cudaErrorInvalidValue", "invalid argument"},
    {Status::memory_allocation, "cudaErrorMemoryAllocation", "out of memory"},
    {Status::invalid_configuration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
    {Status::invalid_pitch_value, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
    {Status::invalid_symbol, "cudaErrorInvalidSymbol", "invalid device symbol"},
    {Status::invalid_memcpy_direction, "cudaErrorInvalidMemcpyDirection",
     "invalid copy direction for memcpy"},
    {Status::invalid_device_function, "cudaErrorInvalidDeviceFunction", "invalid device function"},
    {Status::invalid_device, "cudaErrorInvalidDevice", "invalid device ordinal"},
    {Status::invalid_resource_handle, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
    {Status::illegal_state, "cudaErrorIllegalState",
     "the operation cannot be performed in the present state"},
    {Status::launch_out_of_resources, "cudaErrorLaunchOutOfResources",
     "too many resources requested for launch"},
    {Status::assertion, "cudaErrorAssert", "device-side assert triggered"},
    {Status::host_memory_already_registered, "cudaErrorHostMemoryAlreadyRegistered",
     "part or all of the requested memory range is already mapped"},
    {Status::host_memory_not_registered, "cudaErrorHostMemoryNotRegistered",
     "pointer does not correspond to a registered memory region"},
    {Status::launch_failure, "cudaErrorLaunchFailure", "unspecified launch failure"},
    {Status::cooperative_launch_too_large, "cudaErrorCooperativeLaunchTooLarge",
     "too many blocks in cooperative launch"},
    {Status::stream_capture_unsupported, "cudaErrorStreamCaptureUnsupported",
     "operation not permitted when stream is capturing"},
});

Words words_for(Status status) {
  const auto* words = std::ranges::find(all_words, status, &Words::status);
  return words != all_words.end() ? *words
                                  : Words{status, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* name_of(Status status) { return words_for(status).name; }
const char* text_of(Status status) { return words_for(status).text; }

CUDA_CALL const char* cudaGetErrorName(Status status) { return name_of(status); }
CUDA_CALL const char* cudaGetErrorString(Status status) { return text_of(status); }

CUDA_CALL Status cudaPeekAtLastError() {
  return serve([](Runtime& runtime) {
    if (last_error != Status::success) runtime.note_refusal_seen();
    return last_error;
  });
}

CUDA_CALL Status cudaGetLastError() {
  const Status status = cudaPeekAtLastError();
  last_error = Status::success;
  return status;
}

}  // namespace treefold::check
