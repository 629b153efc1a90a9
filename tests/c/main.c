// treefold_c_tests cpu|cuda|opencl
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { skipped = 77 };

static treefold_status open_device(const char* device, treefold_executor** executor) {
  if (strcmp(device, "cuda") == 0) return treefold_on_cuda(NULL, -1, executor);
  if (strcmp(device, "opencl") == 0) return treefold_on_opencl(NULL, -1, 0, executor);
  return treefold_on_cpu(3, executor);
}

static int is_required(const char* device) {
  if (strcmp(device, "cpu") == 0) return 1;
  return getenv(strcmp(device, "cuda") == 0 ? "TREEFOLD_REQUIRE_CUDA" : "TREEFOLD_REQUIRE_OPENCL") != NULL;
}

int main(int argc, char** argv) {
  const char* device = argc > 1 ? argv[1] : "cpu";
  treefold_executor* executor = NULL;
  const treefold_status status = open_device(device, &executor);
  if (status != TREEFOLD_OK) {
    const int may_skip = status == TREEFOLD_ERROR_DEVICE && !is_required(device);
    printf("%s: %s\n", may_skip ? "skipped" : "failed", treefold_last_message());
    return may_skip ? skipped : EXIT_FAILURE;
  }
  test_results(executor);
  treefold_executor_release(executor);

  CHECK_OK(treefold_on_device(device, &executor));
  test_errors(executor);
  treefold_executor_release(executor);
  release_placed();  // buffers may outlive their executors

  printf("treefold %s on %s: %d failures\n", treefold_version(), device, failure_count());
  return failure_count() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
