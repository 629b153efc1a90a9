// Each status, the checks that only C's arguments need, and whose message is whose.
#include <pthread.h>
#include <string.h>

#include "support.h"

static const int64_t pair[] = {2};
static const float values[] = {1, 2};

static void test_handles(const treefold_executor* on) {
  treefold_executor* made = (treefold_executor*)on;
  CHECK_FAILS(treefold_on_device("abacus", &made), TREEFOLD_ERROR_DEVICE, "unknown device 'abacus'");
  CHECK(made == NULL);
  CHECK_FAILS(treefold_on_device(NULL, &made), TREEFOLD_ERROR_VALUE, "name is null");
  CHECK_FAILS(treefold_on_cpu(-1, &made), TREEFOLD_ERROR_VALUE, "threads");
  CHECK_FAILS(treefold_on_cpu(1, NULL), TREEFOLD_ERROR_VALUE, "executor is null");
  CHECK_FAILS(treefold_on_cuda(NULL, 9999, &made), TREEFOLD_ERROR_DEVICE, "");
  CHECK_FAILS(treefold_wait(NULL), TREEFOLD_ERROR_VALUE, "wait: executor is null");
  treefold_executor_release(NULL);

  treefold_buffer* buffer = NULL;
  CHECK_FAILS(treefold_buffer_allocate(on, SIZE_MAX, &buffer), TREEFOLD_ERROR_MEMORY, "bytes is");
  CHECK(treefold_buffer_data(buffer) == NULL);
  CHECK_FAILS(treefold_copy_from_host(buffer, values, 4), TREEFOLD_ERROR_VALUE, "buffer is null");
  treefold_buffer_release(buffer);
  CHECK_OK(treefold_buffer_allocate(on, 4, &buffer));
  CHECK_FAILS(treefold_copy_from_host(buffer, values, 8), TREEFOLD_ERROR_SHAPE, "bytes is 8");
  CHECK_FAILS(treefold_copy_from_host(buffer, NULL, 4), TREEFOLD_ERROR_VALUE, "source is null");
  CHECK_FAILS(treefold_copy_to_host(buffer, NULL, 4), TREEFOLD_ERROR_VALUE, "destination is null");
  treefold_buffer_release(buffer);
}

static void test_arrays(const treefold_executor* on, const treefold_array* in, const treefold_array* out) {
  void* data = in->data;
  const struct {
    treefold_array array;
    treefold_status status;
    const char* words;
  } cases[] = {
      {{.data = data, .rank = -1}, TREEFOLD_ERROR_SHAPE, "reduce: in has rank -1"},
      {{.data = data, .rank = 33, .shape = pair}, TREEFOLD_ERROR_SHAPE, "in has rank 33"},
      {{.data = data, .rank = 1}, TREEFOLD_ERROR_VALUE, "in has rank 1, but null"},
      {{.data = data, .dtype = -1}, TREEFOLD_ERROR_TYPE, "in has the unknown dtype -1"},
      {{.data = data, .dtype = 256}, TREEFOLD_ERROR_TYPE, "in has the unknown dtype 256"},
      {{.data = data, .space = 4}, TREEFOLD_ERROR_VALUE, "in has the unknown space 4"},
      {{.data = data, .reserved = {0, 0, 0, 0, 9}}, TREEFOLD_ERROR_VALUE, "in has 9 in reserved[4]"},
      {{.data = data, .dtype = TREEFOLD_FLOAT64}, TREEFOLD_ERROR_TYPE, "cannot give float32"},
      {{.data = NULL}, TREEFOLD_ERROR_VALUE, "in is null"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i)
    CHECK_FAILS(treefold_reduce(on, &cases[i].array, out, TREEFOLD_SUM, NULL), cases[i].status,
                cases[i].words);

  CHECK_FAILS(treefold_reduce(NULL, in, out, TREEFOLD_SUM, NULL), TREEFOLD_ERROR_VALUE, "executor is null");
  CHECK_FAILS(treefold_reduce(on, in, NULL, TREEFOLD_SUM, NULL), TREEFOLD_ERROR_VALUE, "out is null");
  CHECK_FAILS(treefold_reduce(on, in, out, 256, NULL), TREEFOLD_ERROR_VALUE, "op has the unknown value 256");
  const treefold_array first = {.data = data, .dtype = TREEFOLD_FLOAT32};
  CHECK_FAILS(treefold_reduce(on, in, &first, TREEFOLD_SUM, NULL), TREEFOLD_ERROR_OVERLAP, "overlap");

  treefold_dtype result = TREEFOLD_BOOL;
  CHECK_FAILS(treefold_result_dtype(TREEFOLD_SUM, 15, &result), TREEFOLD_ERROR_TYPE, "input has the unknown");
  CHECK_FAILS(treefold_result_dtype(TREEFOLD_SUM, TREEFOLD_BOOL, NULL), TREEFOLD_ERROR_VALUE,
              "result is null");
}

static void test_options(const treefold_executor* on, const treefold_array* in, const treefold_array* out) {
  const treefold_array no_number = host_float(NULL);
  const struct {
    treefold_options options;
    treefold_status status;
    const char* words;
  } cases[] = {
      {{.axes = pair, .axis_count = 1}, TREEFOLD_ERROR_AXIS, "axis 2 is out of range"},
      {{.axes = pair, .axis_count = -1}, TREEFOLD_ERROR_AXIS, "axis_count -1"},
      {{.axis_count = 1}, TREEFOLD_ERROR_VALUE, "axis_count 1, but null"},
      {{.initial = out}, TREEFOLD_ERROR_VALUE, "initial has rank 0 and space 0"},
      {{.initial = &no_number}, TREEFOLD_ERROR_VALUE, "initial is a host number, but its data is null"},
      {{.exclusive = 1}, TREEFOLD_ERROR_VALUE, "the option exclusive"},
      {{.fill = out}, TREEFOLD_ERROR_VALUE, "the option fill"},
      {{.reserved = {1}}, TREEFOLD_ERROR_VALUE, "options has 1 in reserved[0]"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i)
    CHECK_FAILS(treefold_reduce(on, in, out, TREEFOLD_SUM, &cases[i].options), cases[i].status,
                cases[i].words);
  CHECK_FAILS(treefold_scan(on, in, in, TREEFOLD_SUM, &(treefold_options){.axes = pair}), TREEFOLD_ERROR_AXIS,
              "takes one axis");
  CHECK_FAILS(treefold_axpby(on, out, in, out, in, &(treefold_options){.transpose = 1}), TREEFOLD_ERROR_VALUE,
              "the option transpose");
}

// The CPU reports it from the call, and a GPU from the wait.
static void test_fault(const treefold_executor* on, const treefold_array* in) {
  const int32_t keys[] = {0, 2};
  const treefold_array* by = &place(on, keys, sizeof keys, TREEFOLD_INT32, 1, pair)->array;
  const treefold_array* out = &place(on, values, sizeof values, TREEFOLD_FLOAT32, 1, pair)->array;
  const treefold_status status = treefold_scatter_reduce(on, in, by, out, TREEFOLD_SUM, NULL);
  CHECK_FAILS(status == TREEFOLD_OK ? treefold_wait(on) : status, TREEFOLD_ERROR_VALUE, "keys[1] is 2");
}

static void* fail_in_another_thread(void* nothing) {
  CHECK(strcmp(treefold_last_message(), "") == 0);
  CHECK_FAILS(treefold_on_cpu(1, NULL), TREEFOLD_ERROR_VALUE, "on_cpu");
  return nothing;
}

static void test_messages(const treefold_executor* on) {
  CHECK_FAILS(treefold_wait(NULL), TREEFOLD_ERROR_VALUE, "wait");
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, fail_in_another_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
  CHECK_OK(treefold_wait(on));
  CHECK(strcmp(treefold_last_message(), "wait: executor is null") == 0);
}

void test_errors(const treefold_executor* executor) {
  const treefold_array* in = &place(executor, values, sizeof values, TREEFOLD_FLOAT32, 1, pair)->array;
  const treefold_array* out = &place(executor, values, sizeof *values, TREEFOLD_FLOAT32, 0, NULL)->array;
  test_handles(executor);
  test_arrays(executor, in, out);
  test_options(executor, in, out);
  test_fault(executor, in);
  test_messages(executor);
}
