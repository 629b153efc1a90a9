#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { most_placed = 64 };

static int failures;
static struct Placed every_placed[most_placed];
static int placed_count;

void check(int holds, const char* text, const char* file, int line) {
  if (holds) return;
  printf("%s:%d: failed: %s\n", file, line, text);
  ++failures;
}

void check_status(treefold_status got, treefold_status wanted, const char* words, const char* file,
                  int line) {
  if (got == wanted && strstr(treefold_last_message(), words) != NULL) return;
  printf("%s:%d: wanted status %d and '%s', but got %d and '%s'\n", file, line, wanted, words, got,
         treefold_last_message());
  ++failures;
}

int failure_count(void) { return failures; }

struct Placed* place(const treefold_executor* executor, const void* data, size_t bytes, treefold_dtype dtype,
                     int32_t rank, const int64_t* shape) {
  if (placed_count == most_placed) abort();
  struct Placed* placed = &every_placed[placed_count++];
  CHECK_OK(treefold_buffer_allocate(executor, bytes, &placed->buffer));
  CHECK_OK(treefold_copy_from_host(placed->buffer, data, bytes));
  placed->bytes = bytes;
  placed->array = (treefold_array){
      .data = treefold_buffer_data(placed->buffer), .dtype = dtype, .rank = rank, .shape = shape};
  return placed;
}

void release_placed(void) {
  while (placed_count > 0) treefold_buffer_release(every_placed[--placed_count].buffer);
}

int holds(const struct Placed* placed, const void* expected) {
  void* copy = malloc(placed->bytes);
  const int same = treefold_copy_to_host(placed->buffer, copy, placed->bytes) == TREEFOLD_OK &&
                   memcmp(copy, expected, placed->bytes) == 0;
  free(copy);
  return same;
}

treefold_array host_float(float* value) {
  return (treefold_array){.data = value, .dtype = TREEFOLD_FLOAT32, .space = TREEFOLD_SPACE_HOST};
}
