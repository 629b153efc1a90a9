// The stand-in runtime's declarations agree with the toolkit's.
#include <driver_types.h>

#include "runtime/abi.hpp"
#include "runtime/attributes.hpp"

namespace treefold::check {
namespace {

constexpr bool same(auto ours, auto theirs) { return static_cast<int>(ours) == static_cast<int>(theirs); }

static_assert(same(Status::success, cudaSuccess));
static_assert(same(Status::invalid_value, cudaErrorInvalidValue));
static_assert(same(Status::memory_allocation, cudaErrorMemoryAllocation));
static_assert(same(Status::invalid_configuration, cudaErrorInvalidConfiguration));
static_assert(same(Status::invalid_pitch_value, cudaErrorInvalidPitchValue));
static_assert(same(Status::invalid_symbol, cudaErrorInvalidSymbol));
static_assert(same(Status::invalid_memcpy_direction, cudaErrorInvalidMemcpyDirection));
static_assert(same(Status::invalid_device_function, cudaErrorInvalidDeviceFunction));
static_assert(same(Status::invalid_device, cudaErrorInvalidDevice));
static_assert(same(Status::invalid_resource_handle, cudaErrorInvalidResourceHandle));
static_assert(same(Status::illegal_state, cudaErrorIllegalState));
static_assert(same(Status::launch_out_of_resources, cudaErrorLaunchOutOfResources));
static_assert(same(Status::assertion, cudaErrorAssert));
static_assert(same(Status::host_memory_already_registered, cudaErrorHostMemoryAlreadyRegistered));
static_assert(same(Status::host_memory_not_registered, cudaErrorHostMemoryNotRegistered));
static_assert(same(Status::launch_failure, cudaErrorLaunchFailure));
static_assert(same(Status::cooperative_launch_too_large, cudaErrorCooperativeLaunchTooLarge));
static_assert(same(Status::stream_capture_unsupported, cudaErrorStreamCaptureUnsupported));

static_assert(same(Attribute::threads_per_block, cudaDevAttrMaxThreadsPerBlock));
static_assert(same(Attribute::block_x, cudaDevAttrMaxBlockDimX));
static_assert(same(Attribute::block_y, cudaDevAttrMaxBlockDimY));
static_assert(same(Attribute::block_z, cudaDevAttrMaxBlockDimZ));
static_assert(same(Attribute::grid_x, cudaDevAttrMaxGridDimX));
static_assert(same(Attribute::grid_y, cudaDevAttrMaxGridDimY));
static_assert(same(Attribute::grid_z, cudaDevAttrMaxGridDimZ));
static_assert(same(Attribute::shared_per_block, cudaDevAttrMaxSharedMemoryPerBlock));
static_assert(same(Attribute::constant_bytes, cudaDevAttrTotalConstantMemory));
static_assert(same(Attribute::warp_size, cudaDevAttrWarpSize));
static_assert(same(Attribute::pitch, cudaDevAttrMaxPitch));
static_assert(same(Attribute::registers_per_block, cudaDevAttrMaxRegistersPerBlock));
static_assert(same(Attribute::clock_rate, cudaDevAttrClockRate));
static_assert(same(Attribute::texture_alignment, cudaDevAttrTextureAlignment));
static_assert(same(Attribute::overlaps_copies, cudaDevAttrGpuOverlap));
static_assert(same(Attribute::multiprocessors, cudaDevAttrMultiProcessorCount));
static_assert(same(Attribute::maps_host_memory, cudaDevAttrCanMapHostMemory));
static_assert(same(Attribute::concurrent_kernels, cudaDevAttrConcurrentKernels));
static_assert(same(Attribute::memory_clock_rate, cudaDevAttrMemoryClockRate));
static_assert(same(Attribute::bus_width, cudaDevAttrGlobalMemoryBusWidth));
static_assert(same(Attribute::l2_bytes, cudaDevAttrL2CacheSize));
static_assert(same(Attribute::threads_per_multiprocessor, cudaDevAttrMaxThreadsPerMultiProcessor));
static_assert(same(Attribute::copy_engines, cudaDevAttrAsyncEngineCount));
static_assert(same(Attribute::unified_addressing, cudaDevAttrUnifiedAddressing));
static_assert(same(Attribute::major, cudaDevAttrComputeCapabilityMajor));
static_assert(same(Attribute::minor, cudaDevAttrComputeCapabilityMinor));
static_assert(same(Attribute::shared_per_multiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor));
static_assert(same(Attribute::registers_per_multiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor));
static_assert(same(Attribute::managed_memory, cudaDevAttrManagedMemory));
static_assert(same(Attribute::concurrent_managed_access, cudaDevAttrConcurrentManagedAccess));
static_assert(same(Attribute::uses_host_pointers, cudaDevAttrCanUseHostPointerForRegisteredMem));
static_assert(same(Attribute::cooperative_launch, cudaDevAttrCooperativeLaunch));
static_assert(same(Attribute::shared_per_block_opt_in, cudaDevAttrMaxSharedMemoryPerBlockOptin));
static_assert(same(Attribute::registers_host_memory, cudaDevAttrHostRegisterSupported));
static_assert(same(Attribute::blocks_per_multiprocessor, cudaDevAttrMaxBlocksPerMultiprocessor));
static_assert(same(Attribute::reserved_shared_per_block, cudaDevAttrReservedSharedMemoryPerBlock));
static_assert(same(Attribute::memory_pools, cudaDevAttrMemoryPoolsSupported));

static_assert(same(CopyKind::host_to_device, cudaMemcpyHostToDevice));
static_assert(same(CopyKind::device_to_host, cudaMemcpyDeviceToHost));
static_assert(same(CopyKind::inferred, cudaMemcpyDefault));
static_assert(same(PointerAttributes::Memory::host, cudaMemoryTypeHost));
static_assert(same(PointerAttributes::Memory::managed, cudaMemoryTypeManaged));
static_assert(same(LaunchAttribute::Name::cooperative, cudaLaunchAttributeCooperative));
static_assert(same(LaunchAttribute::Name::cluster_dimension, cudaLaunchAttributeClusterDimension));
static_assert(same(LaunchAttribute::Name::programmatic_serialization,
                   cudaLaunchAttributeProgrammaticStreamSerialization));
static_assert(same(most_dynamic_shared_attribute, cudaFuncAttributeMaxDynamicSharedMemorySize));

static_assert(sizeof(Extent) == sizeof(dim3));
static_assert(sizeof(LaunchAttribute) == sizeof(cudaLaunchAttribute));
static_assert(offsetof(LaunchAttribute, value) == offsetof(cudaLaunchAttribute, val));
static_assert(offsetof(LaunchConfiguration, attribute_count) == offsetof(cudaLaunchConfig_t, numAttrs));
static_assert(offsetof(PointerAttributes, on_host) == offsetof(cudaPointerAttributes, hostPointer));
static_assert(offsetof(FunctionAttributes, registers) == offsetof(cudaFuncAttributes, numRegs));
static_assert(offsetof(FunctionAttributes, most_dynamic_shared_bytes) ==
              offsetof(cudaFuncAttributes, maxDynamicSharedSizeBytes));
static_assert(sizeof(FunctionAttributes) <= sizeof(cudaFuncAttributes));

}  // namespace
}  // namespace treefold::check
