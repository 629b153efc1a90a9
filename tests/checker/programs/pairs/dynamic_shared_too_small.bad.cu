// Argmax, with the values and their indices carved out of one dynamic shared buffer.
#include <algorithm>
#include <cstdio>
#include <vector>

__global__ void argmax(const double* x, int* where) {
  extern __shared__ __align__(8) unsigned char buffer[];
  double* value = reinterpret_cast<double*>(buffer);
  int* index = reinterpret_cast<int*>(value + blockDim.x);
  const unsigned t = threadIdx.x;
  value[t] = x[t];
  index[t] = t;  // FAULT: out-of-bounds
  for (unsigned s = blockDim.x / 2; s; s /= 2) {
    __syncthreads();
    if (t < s && value[t + s] > value[t]) {
      value[t] = value[t + s];
      index[t] = index[t + s];  // FAULT: out-of-bounds
    }
  }
  if (t == 0) *where = index[0];  // FAULT: out-of-bounds
}

int main() {
  const int n = 128;
  std::vector<double> x(n);
  for (int i = 0; i < n; ++i) x[i] = i * 37 % 131;
  double* d_x;
  int *d_where, got = -1;
  cudaMalloc(&d_x, n * sizeof(double));
  cudaMalloc(&d_where, sizeof(int));
  cudaMemcpy(d_x, x.data(), n * sizeof(double), cudaMemcpyHostToDevice);
  argmax<<<1, n, n * sizeof(double)>>>(d_x, d_where);
  cudaMemcpy(&got, d_where, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("got %d want %d\n", got, int(std::max_element(x.begin(), x.end()) - x.begin()));
}
