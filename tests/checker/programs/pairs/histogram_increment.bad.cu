// Counts the letters of a text.
#include <cstdio>
#include <string>

__global__ void count_letters(const char* text, int length, unsigned* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= length) return;
  const int letter = text[i] - 'a';
  if (letter >= 0 && letter < 26) counts[letter]++;  // FAULT: race
}

int main() {
  std::string text;
  for (int i = 0; i < 20; ++i) text += "the quick brown fox jumps over the lazy dog ";
  char* d_text;
  unsigned *d_counts, counts[26];
  cudaMalloc(&d_text, text.size());
  cudaMalloc(&d_counts, sizeof counts);
  cudaMemcpy(d_text, text.data(), text.size(), cudaMemcpyHostToDevice);
  cudaMemset(d_counts, 0, sizeof counts);
  count_letters<<<(text.size() + 127) / 128, 128>>>(d_text, text.size(), d_counts);
  cudaMemcpy(counts, d_counts, sizeof counts, cudaMemcpyDeviceToHost);
  std::printf("got %u want %u\n", counts['o' - 'a'], 80u);
}
