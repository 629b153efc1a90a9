// Each stream's record of the faults that its kernels have found. The device must be current.
#pragma once

#include <cuda_runtime_api.h>

#include "treefold/plan/fault_record.hpp"

namespace treefold::detail::gpu {

// For the next launch on the stream.
FaultSink fault_sink(int device, cudaStream_t stream);

// Throws the stream's fault, if it has one, and forgets it. Its work must be done.
void throw_recorded_fault(int device, cudaStream_t stream);

}  // namespace treefold::detail::gpu
