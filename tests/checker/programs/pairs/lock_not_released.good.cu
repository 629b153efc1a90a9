// Keeps the best score, and who made it, under a lock.
#include <cstdio>

__device__ int mutex = 0, best_score = -1, best_block = -1;

__device__ void offer(int score) {
  while (atomicCAS(&mutex, 0, 1) != 0) continue;
  __threadfence();
  if (score > best_score) {
    best_score = score;
    best_block = blockIdx.x;
  }
  __threadfence();
  atomicExch(&mutex, 0);
}

__global__ void contest() {
  if (threadIdx.x == 0) offer(blockIdx.x == 5 ? 90 : 10);
}

int main() {
  int got = -1;
  contest<<<8, 32>>>();
  cudaMemcpyFromSymbol(&got, best_block, sizeof got);
  std::printf("got %d want 5\n", got);
}
