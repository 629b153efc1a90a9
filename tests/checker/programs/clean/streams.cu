// Streams and every way of ordering them, with pinned, mapped, managed, pitched and stream-ordered memory.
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

constexpr int N = 256, BYTES = N * sizeof(int);

__global__ void add(int* x, int amount) { x[blockIdx.x * blockDim.x + threadIdx.x] += amount; }

__global__ void number_rows(char* base, size_t pitch) {
  reinterpret_cast<short*>(base + blockIdx.x * pitch)[threadIdx.x] += 100 * blockIdx.x;
}

static void add_in(cudaStream_t stream, int* x, int amount) { add<<<N / 64, 64, 0, stream>>>(x, amount); }

static void CUDART_CB double_first(void* x) { *static_cast<int*>(x) *= 2; }

static void chunks(cudaStream_t* streams) {
  int *host, *device;
  must(cudaMallocHost(&host, 2 * BYTES));
  must(cudaMalloc(&device, 2 * BYTES));
  for (int i = 0; i < 2 * N; ++i) host[i] = i;
  for (int s = 0; s < 2; ++s) {
    must(cudaMemcpyAsync(device + s * N, host + s * N, BYTES, cudaMemcpyHostToDevice, streams[s]));
    add_in(streams[s], device + s * N, s + 1);
    must(cudaMemcpyAsync(host + s * N, device + s * N, BYTES, cudaMemcpyDeviceToHost, streams[s]));
    must(cudaLaunchHostFunc(streams[s], double_first, host + s * N));
  }
  for (int s = 0; s < 2; ++s) must(cudaStreamSynchronize(streams[s]));
  expect("first chunk", host[0], 2);
  expect("second chunk", host[N], 2 * (N + 2));
  must(cudaFreeHost(host));
  must(cudaFree(device));
}

static void orderings(cudaStream_t* streams) {
  int* x = managed<int>(N);
  cudaEvent_t start, stop;
  cudaStream_t blocking;
  must(cudaEventCreate(&start));
  must(cudaEventCreate(&stop));
  must(cudaStreamCreate(&blocking));
  add_in(streams[0], x, 1);
  must(cudaEventRecord(start, streams[0]));
  must(cudaStreamWaitEvent(streams[1], start));
  add_in(streams[1], x, 2);
  must(cudaEventRecord(stop, streams[1]));
  must(cudaEventSynchronize(stop));
  add_in(streams[0], x, 4);
  while (cudaStreamQuery(streams[0]) == cudaErrorNotReady) continue;
  add_in(blocking, x, 8);
  add_in(nullptr, x, 16);  // the default stream waits for blocking streams, and they for it
  add_in(blocking, x, 32);
  must(cudaStreamSynchronize(blocking));
  add_in(cudaStreamPerThread, x, 64);
  finish();
  float milliseconds = -1;
  must(cudaEventElapsedTime(&milliseconds, start, stop));
  expect("orderings", x[N - 1], 127);
  expect("time runs forwards", milliseconds >= 0, 1);
  must(cudaEventDestroy(start));
  must(cudaEventDestroy(stop));
  must(cudaStreamDestroy(blocking));
}

static void stream_ordered(cudaStream_t* streams) {
  int got[2] = {};
  for (int s = 0; s < 2; ++s) {
    int* x;
    must(cudaMallocAsync(&x, BYTES, streams[s]));
    must(cudaMemsetAsync(x, s, BYTES, streams[s]));
    add_in(streams[s], x, 5);
    must(cudaMemcpyAsync(got + s, x + 9, sizeof(int), cudaMemcpyDeviceToHost, streams[s]));
    must(cudaFreeAsync(x, streams[s]));
  }
  finish();
  expect("stream-ordered", got[0] + got[1], 0x01010101 + 10);
}

static void mapped() {
  int *host, *device;
  must(cudaHostAlloc(&host, BYTES, cudaHostAllocMapped));
  must(cudaHostGetDevicePointer(&device, host, 0));
  for (int i = 0; i < N; ++i) host[i] = i;
  add_in(nullptr, device, 1000);
  finish();
  expect("mapped", host[77], 1077);
  must(cudaFreeHost(host));
}

static void pitched() {
  short table[5][37], back[5][40] = {};
  for (int i = 0; i < 5 * 37; ++i) table[i / 37][i % 37] = i % 37;
  char* device;
  size_t pitch;
  must(cudaMallocPitch(&device, &pitch, sizeof table[0], 5));
  must(cudaMemcpy2D(device, pitch, table, sizeof table[0], sizeof table[0], 5, cudaMemcpyHostToDevice));
  must(cudaMemset2D(device, pitch, 0, 2 * sizeof(short), 5));
  number_rows<<<5, 37>>>(device, pitch);
  must(cudaMemcpy2D(back, sizeof back[0], device, pitch, sizeof table[0], 5, cudaMemcpyDeviceToHost));
  expect("pitched", back[4][36], 436);
  expect("pitched and cleared", back[3][1] + back[3][37], 300);
  must(cudaFree(device));
}

int main() {
  cudaStream_t streams[2];
  for (auto& stream : streams) must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  chunks(streams);
  orderings(streams);
  stream_ordered(streams);
  mapped();
  pitched();
  for (auto stream : streams) must(cudaStreamDestroy(stream));
  must(cudaDeviceReset());
}
