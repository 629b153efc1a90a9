// What the C tests share. A failed check is printed and counted, and the test goes on.
#ifndef TREEFOLD_TESTS_C_SUPPORT_H
#define TREEFOLD_TESTS_C_SUPPORT_H

#include <treefold.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_OK(call) check_status(call, TREEFOLD_OK, "", __FILE__, __LINE__)
#define CHECK_FAILS(call, status, words) check_status(call, status, words, __FILE__, __LINE__)

void check(int holds, const char* text, const char* file, int line);
void check_status(treefold_status got, treefold_status wanted, const char* words, const char* file, int line);
int failure_count(void);

// A copy of host memory on a device. Like any array, it borrows its shape.
struct Placed {
  treefold_buffer* buffer;
  size_t bytes;
  treefold_array array;
};

// Lasts until `release_placed`.
struct Placed* place(const treefold_executor* executor, const void* data, size_t bytes, treefold_dtype dtype,
                     int32_t rank, const int64_t* shape);
void release_placed(void);
// Whether it has exactly these bits.
int holds(const struct Placed* placed, const void* expected);

treefold_array host_float(float* value);

void test_results(const treefold_executor* executor);
void test_errors(const treefold_executor* executor);

#endif
