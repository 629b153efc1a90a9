// Every warp adds its sum to one total in global memory.
#include <cstdio>
#include <cstdlib>
#include <vector>

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

__inline__ __device__ int warpReduceSum(int val) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2) val += __shfl_down_sync(0xffffffff, val, offset);
  return val;
}

__global__ void sumKernel(const int* in, int* out, int n) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += in[i];
  sum = warpReduceSum(sum);
  if ((threadIdx.x & (warpSize - 1)) == 0) atomicAdd(out, sum);
}

int main() {
  std::vector<int> h(10000, 2);
  int *in, *out, got;
  must(cudaMalloc(&in, h.size() * sizeof(int)));
  must(cudaMalloc(&out, sizeof(int)));
  must(cudaMemcpy(in, h.data(), h.size() * sizeof(int), cudaMemcpyHostToDevice));
  must(cudaMemsetAsync(out, 0, sizeof(int)));
  sumKernel<<<5, 128>>>(in, out, h.size());
  must(cudaGetLastError());
  must(cudaMemcpy(&got, out, sizeof(int), cudaMemcpyDeviceToHost));
  std::printf("got %d want %d\n", got, 20000);
}
