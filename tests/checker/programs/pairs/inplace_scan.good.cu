// Inclusive prefix sum of one block by doubling steps, in a single shared array.
#include <cstdio>
#include <cstdlib>
#define CK(call)                                                   \
  do {                                                             \
    cudaError_t e = (call);                                        \
    if (e != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      std::exit(2);                                                \
    }                                                              \
  } while (0)

constexpr int N = 256;

__global__ void prefix_sum(int* data) {
  __shared__ int cell[N];
  const int t = threadIdx.x;
  cell[t] = data[t];
  __syncthreads();
  for (int back = 1; back < N; back *= 2) {
    const int left = t >= back ? cell[t - back] : 0;
    __syncthreads();  // all have read before any writes
    cell[t] += left;
    __syncthreads();
  }
  data[t] = cell[t];
}

int main() {
  int data[N], got = 0, want = 0, running = 0, *d_data;
  for (int i = 0; i < N; ++i) {
    data[i] = i % 7 + 1;
    running += data[i];
    want += running;
  }
  CK(cudaMalloc(&d_data, sizeof data));
  CK(cudaMemcpy(d_data, data, sizeof data, cudaMemcpyHostToDevice));
  prefix_sum<<<1, N>>>(d_data);
  CK(cudaGetLastError());
  CK(cudaMemcpy(data, d_data, sizeof data, cudaMemcpyDeviceToHost));
  for (int v : data) got += v;  // checksum of all the prefixes
  std::printf("got %d want %d\n", got, want);
  CK(cudaFree(d_data));
}
