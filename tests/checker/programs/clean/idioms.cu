// Habits that look like faults to a naive checker, and that people rely on.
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

// The loop from CUDA's programming guide: its first guess is a plain read.
__device__ double atomicAddDouble(double* address, double val) {
  unsigned long long* address_as_ull = (unsigned long long*)address;
  unsigned long long old = *address_as_ull, assumed;
  do {
    assumed = old;
    old = atomicCAS(address_as_ull, assumed, __double_as_longlong(val + __longlong_as_double(assumed)));
  } while (assumed != old);
  return __longlong_as_double(old);
}

__device__ float atomicMaxFloat(float* address, float val) {
  int old = *(int*)address, assumed;
  do {
    assumed = old;
    old = atomicCAS((int*)address, assumed, __float_as_int(fmaxf(val, __int_as_float(assumed))));
  } while (assumed != old);
  return __int_as_float(old);
}

__global__ void exchange_loops(double* sum, float* most) {
  __shared__ float block_most;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) block_most = -1e30f;
  __syncthreads();
  atomicAddDouble(sum, i);
  atomicMaxFloat(&block_most, i * 37 % 101);
  __syncthreads();
  if (threadIdx.x == 0) atomicMaxFloat(most, block_most);
}

// Many threads write the same value.
__global__ void any_multiple(int divisor, int* found) {
  __shared__ bool here;
  if (threadIdx.x == 0) here = false;
  __syncthreads();
  if ((blockIdx.x * blockDim.x + threadIdx.x + 1) % divisor == 0) here = true;
  __syncthreads();
  if (here) *found = 1;
}

struct Padded {
  char tag;
  double weight;
  short index;
};

// Copying a struct copies its padding, which nobody wrote.
__global__ void heaviest(Padded* out) {
  __shared__ Padded cell[64];
  const int t = threadIdx.x;
  cell[t].tag = 'a' + t % 26;
  cell[t].weight = t * 23 % 64;
  cell[t].index = t;
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (t < half && cell[t + half].weight > cell[t].weight) cell[t] = cell[t + half];
  }
  if (t == 0) *out = cell[0];
}

// Neighbouring threads own different bytes of a word.
__global__ void bytes(unsigned* out) {
  __shared__ __align__(4) unsigned char cell[128];
  cell[threadIdx.x] = threadIdx.x;
  __syncthreads();
  unsigned word;
  memcpy(&word, cell + threadIdx.x / 4 * 4, sizeof word);
  if (threadIdx.x == 5) *out = word;
}

// Whole vectors are loaded, though the last one's end was never written.
__global__ void vector_tail(const int4* x, int n, int* out) {
  const int4 v = x[threadIdx.x];
  const int i = 4 * threadIdx.x;
  atomicAdd(out, (i < n ? v.x : 0) + (i + 1 < n ? v.y : 0) + (i + 2 < n ? v.z : 0) + (i + 3 < n ? v.w : 0));
}

// Bit fields are set one by one in memory that starts unwritten.
struct Fields {
  unsigned low : 5, high : 9;
};

__global__ void set_low(Fields* f) { f[threadIdx.x].low = threadIdx.x; }
__global__ void get_low(const Fields* f, int* out) { atomicAdd(out, f[threadIdx.x].low); }

int main() {
  double* sum = managed<double>(1);
  float* most = managed<float>(1);
  int *out = managed<int>(8), items[30], *d_items;
  Padded best, *d_best;
  Fields* fields;
  for (int i = 0; i < 30; ++i) items[i] = i;
  must(cudaMalloc(&d_best, sizeof best));
  must(cudaMalloc(&fields, 32 * sizeof(Fields)));
  must(cudaMalloc(&d_items, 32 * sizeof(int)));
  must(cudaMemcpy(d_items, items, sizeof items, cudaMemcpyHostToDevice));
  exchange_loops<<<3, 48>>>(sum, most);
  any_multiple<<<4, 96>>>(7, out);
  any_multiple<<<4, 96>>>(1000, out + 1);
  heaviest<<<1, 64>>>(d_best);
  bytes<<<1, 128>>>(reinterpret_cast<unsigned*>(out + 2));
  vector_tail<<<1, 8>>>(reinterpret_cast<int4*>(d_items), 30, out + 3);
  set_low<<<1, 32>>>(fields);
  get_low<<<1, 32>>>(fields, out + 4);
  finish();
  must(cudaMemcpy(&best, d_best, sizeof best, cudaMemcpyDeviceToHost));
  expect("double add", *sum, 143 * 72);
  expect("float max", *most, 100);
  expect("flag set", out[0], 1);
  expect("flag clear", out[1], 0);
  expect("padded index", best.index, 25);
  expect("padded tag", best.tag, 'z');
  expect("bytes", out[2], 0x07060504);
  expect("vector tail", out[3], 435);
  expect("bit fields", out[4], 496);
}
