// Each thread counts digits in an array of its own, and lists those that it met twice or more.
#include <cstdio>

struct List {
  int length;
  int digits[10];
};

__global__ void repeated_digits(List* lists) {
  int bins[10];
  for (int rest = 1000 + threadIdx.x; rest > 0; rest /= 10) ++bins[rest % 10];  // FAULT: uninitialized-read
  List list;
  list.length = 0;
  for (int digit = 0; digit < 10; ++digit)
    if (bins[digit] > 1) list.digits[list.length++] = digit;  // FAULT: uninitialized-read
  lists[threadIdx.x] = list;
}

int main() {
  List lists[64], *d_lists;
  cudaMalloc(&d_lists, sizeof lists);
  repeated_digits<<<1, 64>>>(d_lists);
  if (cudaMemcpy(lists, d_lists, sizeof lists, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
  std::printf("got %d want 1\n", lists[33].length);
  std::printf("got %d want 3\n", lists[33].digits[0]);
}
