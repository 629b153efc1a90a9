// Work-efficient exclusive scan of one block, with padding against bank conflicts.
#include <cstdio>
#include <cstdlib>

#define gpuErrchk(ans) gpuAssert((ans), __FILE__, __LINE__)
inline void gpuAssert(cudaError_t code, const char* file, int line) {
  if (code != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s %s %d\n", cudaGetErrorString(code), file, line);
    exit(code);
  }
}

#define LOG_NUM_BANKS 5
#define PAD(i) ((i) + ((i) >> LOG_NUM_BANKS))

__global__ void prescan(float* g_odata, const float* g_idata, int n) {
  extern __shared__ float temp[];
  int thid = threadIdx.x, offset = 1;
  temp[PAD(2 * thid)] = g_idata[2 * thid];
  temp[PAD(2 * thid + 1)] = g_idata[2 * thid + 1];
  for (int d = n >> 1; d > 0; d >>= 1) {
    __syncthreads();
    if (thid < d) {
      int ai = offset * (2 * thid + 1) - 1, bi = offset * (2 * thid + 2) - 1;
      temp[PAD(bi)] += temp[PAD(ai)];
    }
    offset *= 2;
  }
  if (thid == 0) temp[PAD(n - 1)] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (thid < d) {
      int ai = offset * (2 * thid + 1) - 1, bi = offset * (2 * thid + 2) - 1;
      float t = temp[PAD(ai)];
      temp[PAD(ai)] = temp[PAD(bi)];  // FAULT: race
      temp[PAD(bi)] += t;             // FAULT: race
    }
  }
  g_odata[thid] = temp[PAD(thid)];                  // FAULT: race
  g_odata[thid + n / 2] = temp[PAD(thid + n / 2)];  // FAULT: race
}

int main() {
  const int n = 512;
  float in[n], out[n], *d_in, *d_out;
  double running = 0, want = 0, got = 0;
  for (int i = 0; i < n; i++) {
    want += running;
    running += in[i] = i % 6;
  }
  gpuErrchk(cudaMalloc(&d_in, sizeof(in)));
  gpuErrchk(cudaMalloc(&d_out, sizeof(out)));
  gpuErrchk(cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice));
  prescan<<<1, n / 2, PAD(n) * sizeof(float)>>>(d_out, d_in, n);
  gpuErrchk(cudaGetLastError());
  gpuErrchk(cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost));
  for (int i = 0; i < n; i++) got += out[i];
  printf("got %.0f want %.0f\n", got, want);
}
