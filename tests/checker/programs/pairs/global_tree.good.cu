// Tree sum in global memory, over more than one block.
// FLAGS: -DCOUNT=1024 -O3
#include <cstdio>
#include <vector>

#ifndef COUNT
#define COUNT 256  // one block
#endif

__global__ void fold(int* x, int stride) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < stride) x[i] += x[i + stride];
}

int main() {
  std::vector<int> x(COUNT, 3);
  int *d_x, got = 0;
  cudaMalloc(&d_x, COUNT * sizeof(int));
  cudaMemcpy(d_x, x.data(), COUNT * sizeof(int), cudaMemcpyHostToDevice);
  for (int stride = COUNT / 2; stride > 0; stride /= 2) fold<<<(stride + 127) / 128, 128>>>(d_x, stride);
  cudaMemcpy(&got, d_x, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("got %d want %d\n", got, 3 * COUNT);
}
