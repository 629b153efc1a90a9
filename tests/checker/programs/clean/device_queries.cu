// Sizes its launches by asking the device, and notices those that fail.
#include <cstdio>
#include <cstdlib>
#include <cstring>

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

static void finish() {
  must(cudaGetLastError());
  must(cudaDeviceSynchronize());
}

template <class T>
T* managed(size_t count) {
  T* p;
  must(cudaMallocManaged(&p, count * sizeof(T)));
  std::memset(static_cast<void*>(p), 0, count * sizeof(T));
  return p;
}

static void expect(const char* what, long long got, long long want) {
  std::printf("%s: got %lld want %lld\n", what, got, want);
}

constexpr int N = 5000;

__global__ void __launch_bounds__(256) count(int* total) {
  __shared__ int cell[256];
  int mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) ++mine;
  cell[threadIdx.x] = mine;
  __syncthreads();
  if (const int other = cell[blockDim.x - 1 - threadIdx.x]) atomicAdd(total, other);
}

__global__ void places(int* total) {
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  if (lane == thread % warpSize) atomicAdd(total, block * 105 + thread);
}

int main() {
  int devices = 0, device = -1, processors = 0;
  must(cudaGetDeviceCount(&devices));
  must(cudaSetDevice(0));
  must(cudaGetDevice(&device));
  cudaDeviceProp p;
  must(cudaGetDeviceProperties(&p, device));
  must(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
  size_t available = 0, memory = 0;
  must(cudaMemGetInfo(&available, &memory));
  expect("a device", devices > 0 && p.name[0] != 0 && available > 0 && available <= memory, 1);
  expect("processors agree", processors == p.multiProcessorCount, 1);
  expect("warp", p.warpSize, 32);
  expect("threads", p.maxThreadsPerBlock, 1024);
  expect("depth", p.maxThreadsDim[2], 64);
  expect("grid height", p.maxGridSize[1], 65535);
  expect("registers", p.regsPerBlock, 65536);
  expect("shared", p.sharedMemPerBlock, 49152);
  expect("constant", p.totalConstMem, 65536);
  std::printf("sm_%d%d: %zu bytes of shared memory on request\n", p.major, p.minor, p.sharedMemPerBlockOptin);

  cudaFuncAttributes attributes;
  must(cudaFuncGetAttributes(&attributes, count));
  expect("static shared", attributes.sharedSizeBytes, 1024);
  expect("launch bound", attributes.maxThreadsPerBlock, 256);
  int grid = 0, block = 0, resident = 0, crowded = 0;
  must(cudaOccupancyMaxPotentialBlockSize(&grid, &block, count));
  must(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, count, 256, 0));
  must(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&crowded, count, 256, 40000));
  std::printf("suggested block %d; %d blocks resident, or %d with 40000 bytes each\n", block, resident,
              crowded);

  int* totals = managed<int>(4);
  cudaPointerAttributes pointer;
  must(cudaPointerGetAttributes(&pointer, totals));
  expect("managed pointer", pointer.type, cudaMemoryTypeManaged);
  if (grid > 40) grid = 40;
  count<<<grid, block>>>(totals);
  places<<<dim3(2, 3, 2), dim3(7, 5, 3)>>>(totals + 1);
  cudaLaunchConfig_t config{};
  config.gridDim = 3;
  config.blockDim = 100;
  must(cudaLaunchKernelEx(&config, count, totals + 2));
  finish();

  // Too large a block is no fault in a program that looks, and tries a smaller one.
  int threads = 2048;
  for (;; threads /= 2) {
    count<<<2, threads>>>(totals + 3);
    if (cudaGetLastError() == cudaSuccess) break;
  }
  void* vast;
  expect("vast allocation", cudaMalloc(&vast, size_t(1) << 50), cudaErrorMemoryAllocation);
  expect("error kept", cudaPeekAtLastError(), cudaErrorMemoryAllocation);
  expect("error taken", cudaGetLastError(), cudaErrorMemoryAllocation);
  finish();
  expect("suggested launch", totals[0], N);
  expect("three dimensions", totals[1], 1260 * 1259 / 2);
  expect("extended launch", totals[2], N);
  expect("threads that fit", threads, 256);
  expect("retried launch", totals[3], N);
}
