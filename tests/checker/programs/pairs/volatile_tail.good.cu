// Tree sum whose last six steps are left to one warp, through a volatile pointer.
#include <stdio.h>
#include <stdlib.h>

#define gpuErrchk(ans) gpuAssert((ans), __FILE__, __LINE__)
inline void gpuAssert(cudaError_t code, const char* file, int line) {
  if (code != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s %s %d\n", cudaGetErrorString(code), file, line);
    exit(code);
  }
}

__device__ void warpReduce(volatile int* sdata, unsigned int tid) {
  int v = sdata[tid];
  for (int s = 32; s > 0; s >>= 1) {
    v += sdata[tid + s];
    __syncwarp();
    sdata[tid] = v;
    __syncwarp();
  }
}

__global__ void reduce(const int* g_idata, int* g_odata) {
  extern __shared__ int sdata[];
  unsigned int tid = threadIdx.x;
  unsigned int i = blockIdx.x * (blockDim.x * 2) + tid;
  sdata[tid] = g_idata[i] + g_idata[i + blockDim.x];
  __syncthreads();
  for (unsigned int s = blockDim.x / 2; s > 32; s >>= 1) {
    if (tid < s) sdata[tid] += sdata[tid + s];
    __syncthreads();
  }
  if (tid < 32) warpReduce(sdata, tid);
  if (tid == 0) g_odata[blockIdx.x] = sdata[0];
}

int main(void) {
  const int threads = 256, blocks = 4, n = threads * blocks * 2;
  int* h_in = (int*)malloc(n * sizeof(int));
  int h_out[blocks], *d_in, *d_out, want = 0, got = 0;
  for (int i = 0; i < n; i++) want += h_in[i] = i * 31 & 0xff;
  gpuErrchk(cudaMalloc((void**)&d_in, n * sizeof(int)));
  gpuErrchk(cudaMalloc((void**)&d_out, blocks * sizeof(int)));
  gpuErrchk(cudaMemcpy(d_in, h_in, n * sizeof(int), cudaMemcpyHostToDevice));
  reduce<<<blocks, threads, threads * sizeof(int)>>>(d_in, d_out);
  gpuErrchk(cudaPeekAtLastError());
  gpuErrchk(cudaMemcpy(h_out, d_out, sizeof(h_out), cudaMemcpyDeviceToHost));
  for (int b = 0; b < blocks; b++) got += h_out[b];
  printf("got %d want %d\n", got, want);
  free(h_in);
  cudaFree(d_in);
  cudaFree(d_out);
  return 0;
}
