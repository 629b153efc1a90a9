// Block sum in two levels: each warp leaves its sum in shared memory, and the first warp adds those.
#include <cstdio>

__device__ unsigned warp_sum(unsigned v) {
  for (int offset = 16; offset > 0; offset >>= 1) v += __shfl_down_sync(0xffffffff, v, offset);
  return v;
}

__global__ void block_sum(const unsigned* in, unsigned* out) {
  static __shared__ unsigned shared[32];
  const int lane = threadIdx.x % warpSize, wid = threadIdx.x / warpSize;
  unsigned v = warp_sum(in[threadIdx.x]);
  if (lane == 0) shared[wid] = v;
  __syncthreads();
  if (wid == 0) {
    v = shared[lane];
    if (lane >= blockDim.x / warpSize) v = 0;  // what the spare cells held is dropped
    v = warp_sum(v);
    if (lane == 0) *out = v;
  }
}

int main() {
  unsigned in[192], got = 0, want = 0, *d_in, *d_out;
  for (int i = 0; i < 192; ++i) want += in[i] = i * i;
  cudaMalloc(&d_in, sizeof in);
  cudaMalloc(&d_out, sizeof got);
  cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);
  block_sum<<<1, 192>>>(d_in, d_out);
  cudaMemcpy(&got, d_out, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("got %u want %u\n", got, want);
}
