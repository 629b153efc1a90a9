// cudaGetDeviceProperties, for programs that are linked with treefold's stand-in CUDA runtime. The layout of
// cudaDeviceProp differs between toolkits, so this file must be compiled with the program's own headers.
// `treefold check FILE.cu` does that itself. For `treefold check --linked`, add it to the program's sources.
#include <cuda_runtime_api.h>

#include <cstring>

// CUDA 12's headers rename the function with a macro, and so this definition too.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  if (prop == nullptr) return cudaErrorInvalidValue;
  int major = 0;
  const cudaError_t status = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  if (status != cudaSuccess) return status;

  const auto value_of = [&](cudaDeviceAttr attribute) {
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, device);
    return value;
  };

  std::memset(prop, 0, sizeof *prop);
  std::strncpy(prop->name, "treefold check", sizeof prop->name);
  size_t free_memory = 0;
  cudaMemGetInfo(&free_memory, &prop->totalGlobalMem);
  prop->major = major;
  prop->minor = value_of(cudaDevAttrComputeCapabilityMinor);
  prop->multiProcessorCount = value_of(cudaDevAttrMultiProcessorCount);
  prop->warpSize = value_of(cudaDevAttrWarpSize);
  prop->maxThreadsPerBlock = value_of(cudaDevAttrMaxThreadsPerBlock);
  prop->maxThreadsDim[0] = value_of(cudaDevAttrMaxBlockDimX);
  prop->maxThreadsDim[1] = value_of(cudaDevAttrMaxBlockDimY);
  prop->maxThreadsDim[2] = value_of(cudaDevAttrMaxBlockDimZ);
  prop->maxGridSize[0] = value_of(cudaDevAttrMaxGridDimX);
  prop->maxGridSize[1] = value_of(cudaDevAttrMaxGridDimY);
  prop->maxGridSize[2] = value_of(cudaDevAttrMaxGridDimZ);
  prop->regsPerBlock = value_of(cudaDevAttrMaxRegistersPerBlock);
  prop->sharedMemPerBlock = value_of(cudaDevAttrMaxSharedMemoryPerBlock);
  prop->sharedMemPerBlockOptin = value_of(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  prop->reservedSharedMemPerBlock = value_of(cudaDevAttrReservedSharedMemoryPerBlock);
  prop->maxThreadsPerMultiProcessor = value_of(cudaDevAttrMaxThreadsPerMultiProcessor);
  prop->maxBlocksPerMultiProcessor = value_of(cudaDevAttrMaxBlocksPerMultiprocessor);
  prop->regsPerMultiprocessor = value_of(cudaDevAttrMaxRegistersPerMultiprocessor);
  prop->sharedMemPerMultiprocessor = value_of(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  prop->totalConstMem = value_of(cudaDevAttrTotalConstantMemory);
  prop->l2CacheSize = value_of(cudaDevAttrL2CacheSize);
  prop->memoryBusWidth = value_of(cudaDevAttrGlobalMemoryBusWidth);
  prop->memPitch = value_of(cudaDevAttrMaxPitch);
  prop->textureAlignment = value_of(cudaDevAttrTextureAlignment);
  prop->asyncEngineCount = value_of(cudaDevAttrAsyncEngineCount);
  prop->concurrentKernels = value_of(cudaDevAttrConcurrentKernels);
  prop->cooperativeLaunch = value_of(cudaDevAttrCooperativeLaunch);
  prop->canMapHostMemory = value_of(cudaDevAttrCanMapHostMemory);
  prop->unifiedAddressing = value_of(cudaDevAttrUnifiedAddressing);
  prop->managedMemory = value_of(cudaDevAttrManagedMemory);
  prop->concurrentManagedAccess = value_of(cudaDevAttrConcurrentManagedAccess);
  prop->pageableMemoryAccess = value_of(cudaDevAttrPageableMemoryAccess);
  prop->streamPrioritiesSupported = value_of(cudaDevAttrStreamPrioritiesSupported);
#if CUDART_VERSION >= 12000
  prop->memoryPoolsSupported = value_of(cudaDevAttrMemoryPoolsSupported);
  prop->clusterLaunch = value_of(cudaDevAttrClusterLaunch);
#endif
#if CUDART_VERSION < 13000
  prop->clockRate = value_of(cudaDevAttrClockRate);
  prop->memoryClockRate = value_of(cudaDevAttrMemoryClockRate);
  prop->deviceOverlap = value_of(cudaDevAttrGpuOverlap);
#endif
  return cudaSuccess;
}
