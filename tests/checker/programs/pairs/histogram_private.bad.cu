// A histogram of 256 bins, private to each block of 128 threads and then merged.
#include <cstdio>
#include <cstdlib>
#include <vector>

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

constexpr int kBins = 256;

__global__ void Histogram(const unsigned char* data, int size, int* global_bins) {
  __shared__ int bins[kBins];
  if (threadIdx.x < kBins) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    atomicAdd(&bins[data[i]], 1);  // FAULT: uninitialized-read
  }
  __syncthreads();
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) {
    atomicAdd(&global_bins[b], bins[b]);  // FAULT: uninitialized-read
  }
}

int main() {
  std::vector<unsigned char> data(4000);
  std::vector<int> bins(kBins);
  long want = 0, got = 0;
  for (size_t i = 0; i < data.size(); ++i) want += data[i] = i * i % 253;
  unsigned char* d_data;
  int* d_bins;
  must(cudaMalloc(&d_data, data.size()));
  must(cudaMalloc(&d_bins, kBins * sizeof(int)));
  must(cudaMemcpy(d_data, data.data(), data.size(), cudaMemcpyDefault));
  must(cudaMemset(d_bins, 0, kBins * sizeof(int)));
  Histogram<<<3, 128>>>(d_data, data.size(), d_bins);
  must(cudaGetLastError());
  must(cudaMemcpy(bins.data(), d_bins, kBins * sizeof(int), cudaMemcpyDefault));
  for (int b = 0; b < kBins; ++b) got += long(b) * bins[b];
  std::printf("got %ld want %ld\n", got, want);
}
