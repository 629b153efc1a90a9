// What the CUB programs share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

template <class T>
T* upload(const std::vector<T>& host) {
  T* p;
  must(cudaMalloc(&p, host.size() * sizeof(T)));
  must(cudaMemcpy(p, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return p;
}

template <class T>
T* unwritten(size_t count) {
  T* p;
  must(cudaMalloc(&p, count * sizeof(T)));
  return p;
}

template <class T>
void compare(const char* what, const T* device, const std::vector<T>& want) {
  std::vector<T> got(want.size());
  must(cudaMemcpy(got.data(), device, got.size() * sizeof(T), cudaMemcpyDeviceToHost));
  size_t right = 0;
  for (size_t i = 0; i < got.size(); ++i) right += got[i] == want[i];
  std::printf("%s: got %zu want %zu\n", what, right, want.size());
}

// Calls an algorithm twice: to learn how much scratch memory it needs, and to run it.
#define RUN(algorithm, ...)                       \
  do {                                            \
    size_t bytes = 0;                             \
    must(algorithm(nullptr, bytes, __VA_ARGS__)); \
    char* scratch = unwritten<char>(bytes);       \
    must(algorithm(scratch, bytes, __VA_ARGS__)); \
    must(cudaFree(scratch));                      \
  } while (0)
