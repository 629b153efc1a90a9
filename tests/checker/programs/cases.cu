// Small cases at the edges of the checker's rules. The first argument names one, and test_cases.py says how
// each ends. Lines are marked with the case and the kind.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

int* zeros(int count) {
  int* array;
  cudaMalloc(&array, count * sizeof(int));
  cudaMemset(array, 0, count * sizeof(int));
  return array;
}

int* managed(int count) {
  int* array;
  cudaMallocManaged(&array, count * sizeof(int));
  return array;
}

int* pinned(int count) {
  int* array;
  cudaMallocHost(&array, count * sizeof(int));
  array[0] = 0;
  return array;
}

cudaStream_t free_stream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

__global__ void number(int* out) {
  out[threadIdx.x] = threadIdx.x + 1;  // fill_then_free_stream: race, use_after_reset: out-of-bounds
}

__global__ void volatile_max(int* out) {
  __shared__ volatile int cell[256];
  const int t = threadIdx.x;
  cell[t] = t;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2)
    if (t < half && cell[t + half] > cell[t]) cell[t] = cell[t + half];  // volatile_max: race
  if (t == 0) *out = cell[0];                                            // volatile_max: race
}

__global__ void count_too_early(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  out[1 + atomicAdd(&count, 1)] = 1;
  if (threadIdx.x == blockDim.x - 1) out[0] = count;  // count_too_early: race
}

__global__ void compact_in_place(int* data, int* count) {
  const int x = data[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x % 2 == 1) data[atomicAdd(count, 1)] = x + 1;  // compact_in_place: race
}

__global__ void maximum_too_early(int* most, int* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    atomicMax(most, i);  // maximum_too_early: race
    out[i] = i - *most;  // maximum_too_early: race
  }
}

__global__ void clear_then_add(int* total) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;
  __syncthreads();
  atomicAdd(total, 1);  // clear_then_add: race
}

__global__ void add_one(int* total) {
  atomicAdd(total, 1);  // managed_not_cleared: uninitialized-read
}

__global__ void count_while_waiting(volatile int* flag, int* laps) {
  int count = 0;
  while (*flag == 0) ++count;  // counting_spin: deadlock
  *laps = count;
}

__global__ void search(volatile int* found, int* out) {
  int i = 0;
  while (i < 200000 && *found == 0) ++i;
  out[threadIdx.x] = i;
}

__global__ void wait_a_while(int* out) {
  for (const long long start = clock64(); clock64() - start < 1000000000;) {
  }
  *out = 1;
}

__global__ void fetch(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void signal_host(int* data, volatile int* flag) {
  *data = 7;
  __threadfence_system();
  *flag = 1;
}

const std::map<std::string, void (*)()> cases = {
    {"volatile_max", [] { volatile_max<<<1, 256>>>(zeros(1)); }},
    {"count_too_early", [] { count_too_early<<<1, 256>>>(zeros(257)); }},
    {"compact_in_place", [] { compact_in_place<<<4, 64>>>(zeros(256), zeros(1)); }},
    {"maximum_too_early", [] { maximum_too_early<<<1, 64>>>(zeros(1), zeros(1024), 1024); }},
    {"clear_then_add", [] { clear_then_add<<<4, 64>>>(zeros(1)); }},
    {"managed_not_cleared", [] { add_one<<<1, 32>>>(managed(1)); }},
    {"counting_spin", [] { count_while_waiting<<<1, 32>>>(zeros(1), zeros(1)); }},
    {"bounded_search", [] { search<<<1, 64>>>(zeros(1), zeros(64)); }},
    {"delay", [] { wait_a_while<<<1, 1>>>(zeros(1)); }},
    {"waits_for_host", [] { count_while_waiting<<<1, 1>>>(pinned(1), zeros(1)); }},
    {"managed_not_awaited",
     [] {
       int* out = managed(32);
       number<<<1, 32>>>(out);
       printf("%d\n", out[5]);  // managed_not_awaited: race
     }},
    {"copy_not_awaited",
     [] {
       int *device = zeros(32), *host = pinned(32);
       number<<<1, 32>>>(device);
       cudaMemcpyAsync(host, device, 128, cudaMemcpyDeviceToHost);
       printf("%d\n", host[5]);  // copy_not_awaited: race
     }},
    {"host_takes_the_other_half",
     [] {
       int* out = managed(64);
       number<<<1, 32>>>(out);
       out[40] = 1;
       cudaDeviceSynchronize();
       exit(out[31] + out[40] - 33);
     }},
    {"input_changed_too_early",
     [] {
       int* in = pinned(32);
       fetch<<<1, 32>>>(in, zeros(32));
       in[5] = 1;  // input_changed_too_early: race
     }},
    {"staging_buffer_reused",
     [] {
       int* host = pinned(32);
       cudaMemcpyAsync(zeros(32), host, 128, cudaMemcpyHostToDevice);
       host[5] = 1;  // staging_buffer_reused: race
     }},
    {"host_reads_the_input",
     [] {
       int* in = pinned(32);
       fetch<<<1, 32>>>(in, zeros(32));
       exit(in[0]);
     }},
    {"file_fills_the_other_half",
     [] {
       constexpr int half = 1 << 16;
       int *host = pinned(2 * half), *device = zeros(half);
       number<<<1, 32>>>(device);
       cudaMemcpyAsync(host, device, 4 * half, cudaMemcpyDeviceToHost);
       cudaMemcpyAsync(device, host, 4 * half, cudaMemcpyHostToDevice);
       exit(fread(host + half, 4, half, fopen("/dev/zero", "r")) != half);
     }},
    {"host_polls_a_flag",
     [] {
       volatile int* flag = pinned(1);
       int* data = pinned(1);
       signal_host<<<1, 1>>>(data, flag);
       while (*flag == 0) {
       }
       exit(*data - 7);
     }},
    {"fill_then_free_stream", [] { number<<<1, 32, 0, free_stream()>>>(zeros(32)); }},
    {"free_in_another_stream",
     [] {
       int* out;
       cudaMallocAsync(&out, 128, nullptr);
       cudaDeviceSynchronize();
       number<<<1, 32, 0, free_stream()>>>(out);
       cudaFreeAsync(out, free_stream());  // free_in_another_stream: race
     }},
    {"wrong_direction",
     [] {
       int host[32], *device = zeros(32);
       number<<<1, 32>>>(device);
       cudaMemcpy(host, device, 128, cudaMemcpyHostToDevice);  // wrong_direction: out-of-bounds
     }},
    {"use_after_reset",
     [] {
       int* out = zeros(32);
       cudaDeviceReset();
       number<<<1, 32>>>(out);
     }},
    {"properties_are_no_look",
     [] {
       number<<<1, 2048>>>(zeros(2048));  // properties_are_no_look: unchecked-launch
       cudaDeviceProp properties;
       cudaGetDeviceProperties(&properties, 0);
       number<<<1, 32>>>(zeros(32));
     }},
    {"destroyed_stream",
     [] {
       const cudaStream_t stream = free_stream();
       cudaStreamDestroy(stream);
       number<<<1, 32, 0, stream>>>(nullptr);  // destroyed_stream: unchecked-launch
     }},
    {"abrupt_exit",
     [] {
       number<<<0, 32>>>(nullptr);  // abrupt_exit: unchecked-launch
       _exit(0);
     }},
    {"quick_exit",
     [] {
       number<<<0, 32>>>(nullptr);  // quick_exit: unchecked-launch
       quick_exit(0);
     }},
    {"replaced_by_another_program",
     [] {
       number<<<1, 32>>>(zeros(32));
       execlp("true", "true", nullptr);
     }},
    {"status_ignored",
     [] {
       int* out = zeros(2048);
       void* arguments[] = {&out};
       cudaLaunchKernel(number, 1, 2048, arguments);
       number<<<1, 32>>>(out);
     }},
    {"failure_seen",
     [] {
       number<<<1, 2048>>>(zeros(2048));
       exit(cudaGetLastError() != cudaSuccess);
     }},
};

int main(int, char** argv) { cases.at(argv[1])(); }
