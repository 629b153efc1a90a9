// treefold_c_tests cpu|cuda
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { skipped = 77 };

int main(int argc, char** argv) {
  const char* device = argc > 1 ? argv[1] : "cpu";
  const int on_gpu = strcmp(device, "cuda") == 0;
  treefold_executor* executor = NULL;
  const treefold_status status =
      on_gpu ? treefold_on_cuda(NULL, -1, &executor) : treefold_on_cpu(3, &executor);
  if (status != TREEFOLD_OK) {
    const int may_skip = on_gpu && status == TREEFOLD_ERROR_DEVICE && getenv("TREEFOLD_REQUIRE_CUDA") == NULL;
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
