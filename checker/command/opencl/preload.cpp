// Preloaded into an OpenCL program, ahead of Oclgrind, to make up for two things that Oclgrind lacks.
#include "command/opencl/preload.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdlib>

namespace {

// From OpenCL's headers, which a build without its back end may lack.
constexpr int success = 0, out_of_host_memory = -6, invalid_buffer = -38, invalid_operation = -59;

// Oclgrind's log is as empty when no kernel ran as when all were clean.
int note_launch(int status) {
  const char* path = std::getenv("OCLGRIND_LOG");
  if (status != success || path == nullptr) return status;
  const int log = open(path, O_WRONLY | O_CLOEXEC | O_APPEND);
  const auto line = treefold::check::launch_line;
  char end = '\n';
  const iovec parts[] = {{const_cast<char*>(line.data()), line.size()}, {&end, 1}};
  if (log >= 0 && writev(log, parts, 2) < 0) status = out_of_host_memory;
  if (log >= 0) close(log);
  return status;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// Oclgrind gives a new buffer a released one's number, and with it that one's record of which bytes were
// written. So for its checks to be right, no buffer is ever released.
[[gnu::visibility("default")]] int clReleaseMemObject(void* buffer) {
  return buffer ? success : invalid_buffer;
}

// Oclgrind's clEnqueueTask comes through here too.
[[gnu::visibility("default")]] int clEnqueueNDRangeKernel(void* queue, void* kernel, unsigned dimensions,
                                                          const size_t* offset, const size_t* global_size,
                                                          const size_t* local_size, unsigned awaited_count,
                                                          const void* awaited, void* event) {
  const auto enqueue = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, __func__));
  if (enqueue == nullptr) return invalid_operation;
  return note_launch(
      enqueue(queue, kernel, dimensions, offset, global_size, local_size, awaited_count, awaited, event));
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
