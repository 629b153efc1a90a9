// A reduction for any type and operator, unrolled for a block size known at compile time.
#include <iostream>
#include <numeric>
#include <vector>

struct Plus {
  template <typename T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

template <unsigned BlockSize, typename T, typename Op>
__global__ void reduce(const T* in, T* out, unsigned n, T identity, Op op) {
  __shared__ T s[BlockSize];
  const unsigned tid = threadIdx.x;
  T mine = identity;
  for (unsigned i = blockIdx.x * BlockSize + tid; i < n; i += BlockSize * gridDim.x) mine = op(mine, in[i]);
  s[tid] = mine;
  __syncthreads();
  if (BlockSize >= 256) {
    if (tid < 128) s[tid] = mine = op(mine, s[tid + 128]);
    __syncthreads();
  }
  if (BlockSize >= 128) {
    if (tid < 64) s[tid] = mine = op(mine, s[tid + 64]);  // FAULT: race
  }
  if (tid < 32) {
    if (BlockSize >= 64) mine = op(mine, s[tid + 32]);  // FAULT: race
#pragma unroll
    for (int offset = 16; offset > 0; offset /= 2) mine = op(mine, __shfl_down_sync(~0u, mine, offset));
  }
  if (tid == 0) out[blockIdx.x] = mine;
}

int main() {
  std::vector<long long> host(5000);
  std::iota(host.begin(), host.end(), 1LL << 33);
  long long *in, *partial, *total, got = 0;
  cudaMalloc(&in, host.size() * sizeof *in);
  cudaMalloc(&partial, 6 * sizeof *partial);
  cudaMalloc(&total, sizeof *total);
  cudaMemcpy(in, host.data(), host.size() * sizeof *in, cudaMemcpyHostToDevice);
  reduce<256><<<6, 256>>>(in, partial, host.size(), 0LL, Plus{});
  reduce<64><<<1, 64>>>(partial, total, 6, 0LL, Plus{});
  cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost);
  std::cout << "got " << got << " want " << std::accumulate(host.begin(), host.end(), 0LL) << std::endl;
}
