// Gathers items by an index that should count from 0.
#include <thrust/device_vector.h>
#include <thrust/gather.h>
#include <thrust/sequence.h>

#include <cstdio>

int main() {
  const int n = 1000;
  thrust::device_vector<int> items(n, 7), index(n), gathered(n);
  thrust::sequence(index.begin(), index.end(), 1);
  thrust::gather(index.begin(), index.end(), items.begin(), gathered.begin());  // FAULT: out-of-bounds
  std::printf("got %d want 7\n", int(gathered[n - 1]));
}
