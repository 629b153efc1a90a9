// printf, assert, malloc and new in kernels. One thread prints, so that the order is fixed.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

static void finish() {
  must(cudaGetLastError());
  must(cudaDeviceSynchronize());
}

template <class T>
T* managed(size_t count) {
  T* p;
  must(cudaMallocManaged(&p, count * sizeof(T)));
  std::memset(static_cast<void*>(p), 0, count * sizeof(T));
  return p;
}

static void expect(const char* what, long long got, long long want) {
  std::printf("%s: got %lld want %lld\n", what, got, want);
}

__global__ void formats(int i, double x, const char* word) {
  printf("no arguments, 100%% plain\n");
  printf("[%d] [%5d] [%-5d] [%05d] [%+d] [% d] [%i]\n", -i, i, i, i, i, i, i);
  printf("[%u] [%x] [%#X] [%#o] [%c] [%hd] [%hu]\n", -i, i, 255 * i, i, 'A' + i % 26, short(-i), short(-i));
  printf("[%ld] [%lld] [%llu] [%016llx]\n", -3L * i, i * (1LL << 40), ~0ull, 0xabcdefull << 20);
  printf("[%f] [%.2f] [%10.3f] [%e] [%.3E] [%g] [%G] [%a]\n", x, x, -x, x, x, x * 0x1p40, x * 0x1p-40, x);
  printf("[%f] [%c] [%lf] [%d] [%f]\n", float(x), 'q', x, i, 1 / (x - x));
  printf("[%s] [%8s] [%-8s] [%.3s] [%s]\n", "literal", word, word, word, i > 0 ? "yes" : "no");
  printf("from the device: got %d want %d\n", i * 2, 84);
}

struct Node {
  int value;
  Node* next;
};

__global__ void build(Node** lists) {
  Node* head = nullptr;
  for (int k = 0; k <= threadIdx.x % 5; ++k) {
    Node* node = new Node{k + 1, head};
    assert(node != nullptr);
    head = node;
  }
  lists[threadIdx.x] = head;
}

// The lists outlive the kernel that made them, and other threads free them.
__global__ void consume(Node** lists, int* total) {
  for (Node* node = lists[blockDim.x - 1 - threadIdx.x]; node != nullptr;) {
    assert(node->value > 0 && "values count from 1");
    atomicAdd(total, node->value);
    Node* next = node->next;
    delete node;
    node = next;
  }
}

// Blocks may be given memory that other blocks have just freed.
__global__ void block_scratch(int* total) {
  __shared__ int* scratch;
  if (threadIdx.x == 0) scratch = static_cast<int*>(malloc(blockDim.x * sizeof(int)));
  __syncthreads();
  if (scratch == nullptr) return;
  scratch[threadIdx.x] = threadIdx.x + blockIdx.x;
  __syncthreads();
  atomicAdd(total, scratch[(threadIdx.x + 33) % blockDim.x]);
  __syncthreads();
  if (threadIdx.x == 0) free(scratch);
}

int main() {
  must(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  char* word = managed<char>(8);
  std::strcpy(word, "folded");
  formats<<<1, 1>>>(42, 3.140625, word);
  finish();
  Node** lists = managed<Node*>(40);
  int* totals = managed<int>(2);
  build<<<1, 40>>>(lists);
  consume<<<1, 40>>>(lists, totals);
  block_scratch<<<6, 64>>>(totals + 1);
  finish();
  expect("lists", totals[0], 8 * (1 + 3 + 6 + 10 + 15));
  expect("scratch", totals[1], 6 * 2016 + 15 * 64);
}
