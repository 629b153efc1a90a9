// The classic tree sum in shared memory, one item to a thread. argv[1] is the number of items.
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define CHECK(call)                                                     \
  do {                                                                  \
    const cudaError_t status = (call);                                  \
    if (status != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(status)); \
      std::exit(2);                                                     \
    }                                                                   \
  } while (0)

constexpr int BLOCK = 256;

__global__ void tree_sum(const int* in, int n, int* out) {
  __shared__ int cell[BLOCK];
  const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  cell[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) cell[t] += cell[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = cell[0];
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 4000000;
  if (count < 1) {
    std::printf("the count must be positive\n");
    return 2;
  }
  std::vector<int> x(count);
  int want = 0, got = 0, *in, *out;
  for (int i = 0; i < count; ++i) want += x[i] = i % 7 - 2;
  CHECK(cudaMalloc(&in, count * sizeof(int)));
  CHECK(cudaMalloc(&out, (count + BLOCK - 1) / BLOCK * sizeof(int)));
  CHECK(cudaMemcpy(in, x.data(), count * sizeof(int), cudaMemcpyHostToDevice));
  for (int n = count; n > 1; n = (n + BLOCK - 1) / BLOCK) {
    tree_sum<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(in, n, out);
    CHECK(cudaGetLastError());
    std::swap(in, out);
  }
  CHECK(cudaMemcpy(&got, in, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("%d items: got %d want %d\n", count, got, want);
}
