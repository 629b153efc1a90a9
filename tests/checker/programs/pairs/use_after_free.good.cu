// Sums the rows of a table held in a buffer that frees itself.
#include <iostream>
#include <vector>

template <class T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(const std::vector<T>& host) {
    cudaMalloc(&data_, host.size() * sizeof(T));
    cudaMemcpy(data_, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  }
  DeviceBuffer(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { cudaFree(data_); }
  T* get() const { return data_; }

 private:
  T* data_ = nullptr;
};

__global__ void row_sums(const int* table, int columns, int* sums) {
  int sum = 0;
  for (int c = 0; c < columns; ++c) sum += table[threadIdx.x * columns + c];
  sums[threadIdx.x] = sum;
}

int main() {
  std::vector<int> table(40 * 9, 3), sums(40);
  DeviceBuffer<int> d_sums(sums);
  const DeviceBuffer<int> owner(table);
  const int* d_table = owner.get();
  row_sums<<<1, 40>>>(d_table, 9, d_sums.get());
  cudaMemcpy(sums.data(), d_sums.get(), sums.size() * sizeof(int), cudaMemcpyDeviceToHost);
  std::cout << "got " << sums[39] << " want " << 27 << "\n";
}
