// Oclgrind's log is as empty when no kernel ran as when all were clean, so each launch adds a line to it.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "command/opencl/preload/launch_line.hpp"
#include "command/opencl/preload/opencl.hpp"

namespace treefold::check {
namespace {

void note_launch() {
  const char* path = std::getenv("OCLGRIND_LOG");
  const int log = path ? open(path, O_WRONLY | O_CLOEXEC | O_APPEND) : -1;
  if (log < 0) return;
  const std::string line = std::string(launch_line) + "\n";
  [[maybe_unused]] const ssize_t count = write(log, line.data(), line.size());
  close(log);
}

}  // namespace

// Oclgrind's clEnqueueTask comes through here too.
// NOLINTNEXTLINE(readability-identifier-naming)
TREEFOLD_INTERCEPTED int clEnqueueNDRangeKernel(Handle queue, Handle kernel, unsigned dimensions,
                                                const size_t* offset, const size_t* global_size,
                                                const size_t* local_size, unsigned awaited_count,
                                                const Handle* awaited, Handle* event) {
  mark_filled_buffers(queue, awaited_count, awaited);
  const int status = call_oclgrind(__func__, queue, kernel, dimensions, offset, global_size, local_size,
                                   awaited_count, awaited, event);
  if (status == success) note_launch();
  return status;
}

}  // namespace treefold::check
