// Dot product; one thread of each block adds its subtotal under a spin lock.
#include <stdio.h>

#define N 2048
#define THREADS 64

struct Lock {
  int* mutex;
  __device__ void lock() {
    while (atomicCAS(mutex, 0, 1) != 0);
    __threadfence();
  }
  __device__ void unlock() {
    __threadfence();
    atomicExch(mutex, 0);
  }
};

__global__ void dot(Lock lock, const int* a, const int* b, int* c) {
  __shared__ int cache[THREADS];
  int temp = 0;
  for (int i = threadIdx.x + blockIdx.x * THREADS; i < N; i += THREADS * gridDim.x) temp += a[i] * b[i];
  cache[threadIdx.x] = temp;
  __syncthreads();
  for (int i = THREADS / 2; i != 0; i /= 2) {
    if (threadIdx.x < i) cache[threadIdx.x] += cache[threadIdx.x + i];
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    lock.lock();
    *c += cache[0];
    lock.unlock();
  }
}

int main(void) {
  static int a[N], b[N];
  int want = 0, c = 0, *dev_a, *dev_b, *dev_c;
  for (int i = 0; i < N; i++) want += (a[i] = i % 9) * (b[i] = i % 4);
  Lock lock;
  cudaMalloc((void**)&lock.mutex, sizeof(int));
  cudaMemset(lock.mutex, 0, sizeof(int));
  cudaMalloc((void**)&dev_a, sizeof(a));
  cudaMalloc((void**)&dev_b, sizeof(b));
  cudaMalloc((void**)&dev_c, sizeof(int));
  cudaMemcpy(dev_a, a, sizeof(a), cudaMemcpyHostToDevice);
  cudaMemcpy(dev_b, b, sizeof(b), cudaMemcpyHostToDevice);
  cudaMemcpy(dev_c, &c, sizeof(int), cudaMemcpyHostToDevice);
  dot<<<8, THREADS>>>(lock, dev_a, dev_b, dev_c);
  cudaMemcpy(&c, dev_c, sizeof(int), cudaMemcpyDeviceToHost);
  printf("got %d want %d\n", c, want);
}
