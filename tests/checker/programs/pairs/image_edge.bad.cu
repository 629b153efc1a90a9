// Inverts an image whose sides are not multiples of the 16 x 16 block.
#include <cstdint>
#include <cstdio>
#include <vector>

struct Image {
  uint8_t* pixels;
  int width, height;
};

__global__ void invert(Image image) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= image.width) return;
  uint8_t* p = image.pixels + row * image.width + col;
  *p = 255 - *p;  // FAULT: out-of-bounds
}

int main() {
  Image image{nullptr, 50, 37};
  std::vector<uint8_t> host(image.width * image.height);
  long want = 0, got = 0;
  for (size_t i = 0; i < host.size(); ++i) want += 255 - (host[i] = i * 7 % 251);
  cudaMalloc(&image.pixels, host.size());
  cudaMemcpy(image.pixels, host.data(), host.size(), cudaMemcpyHostToDevice);
  const dim3 block(16, 16), grid((image.width + 15) / 16, (image.height + 15) / 16);
  invert<<<grid, block>>>(image);
  cudaMemcpy(host.data(), image.pixels, host.size(), cudaMemcpyDeviceToHost);
  for (uint8_t v : host) got += v;
  std::printf("got %ld want %ld\n", got, want);
  cudaFree(image.pixels);
}
