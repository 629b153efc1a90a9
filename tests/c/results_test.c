// Every computation and every option, bit for bit against the order written out.
#include <math.h>
#include <string.h>

#include "support.h"

enum { rows = 3, columns = 333, size = rows * columns, segments = 4 };

static const int64_t flat[] = {size}, grid[] = {rows, columns}, per_row[] = {rows},
                     per_segment[] = {segments};
static const int64_t offsets[] = {0, 100, 100, 611, size}, offset_count[] = {segments + 1};
static const int64_t last_axis[] = {1};
static const float zeros[size];
static float x[size], y[size], expected[size];
static float start = 0.3F, fill = -7, alpha = 1.7F, beta = -0.9F;

static void fill_with_mixed_magnitudes(float* values, uint32_t state) {
  for (int i = 0; i < size; ++i) {
    state = state * 1664525U + 1013904223U;
    values[i] = ((float)(state >> 8) / 0x1p23F - 1) / (float)(1U << (state >> 4) % 13);
  }
}

static int64_t left_half(int64_t count) {
  int64_t half = 1;
  while (2 * half < count) half *= 2;
  return half;
}

static float sum(const float* values, int64_t count, int64_t step) {
  if (count <= 1) return count == 0 ? 0 : *values;
  const int64_t half = left_half(count);
  return sum(values, half, step) + sum(values + half * step, count - half, step);
}

static float dot(const float* a, int64_t step, const float* b, int64_t count) {
  float products[size] = {0};
  for (int64_t i = 0; i < count; ++i) products[i] = a[i * step] * b[i];
  return sum(products, count, 1);
}

struct Affine {
  float a, b;
};

static struct Affine compose(const float* a, const float* b, int64_t count, int64_t step) {
  if (count == 1) return (struct Affine){*a, *b};
  const int64_t half = left_half(count);
  const struct Affine left = compose(a, b, half, step);
  const struct Affine right = compose(a + half * step, b + half * step, count - half, step);
  return (struct Affine){left.a * right.a, right.a * left.b + right.b};
}

static struct Placed* floats(const treefold_executor* on, const float* values, int32_t rank,
                             const int64_t* shape) {
  size_t bytes = sizeof(float);
  for (int axis = 0; axis < rank; ++axis) bytes *= (size_t)shape[axis];
  return place(on, values, bytes, TREEFOLD_FLOAT32, rank, shape);
}

// A copy of x with a NaN, and another with the zero that it should count as.
static void punch_hole(float* holed, float* mended) {
  memcpy(holed, x, sizeof x);
  memcpy(mended, x, sizeof x);
  holed[50] = NAN;
  mended[50] = 0;
}

static void test_axes(const treefold_executor* on) {
  float holed[size], mended[size];
  punch_hole(holed, mended);
  const treefold_array initial = host_float(&start);
  const treefold_array* in = &floats(on, x, 2, grid)->array;
  const treefold_array* with_nan = &floats(on, holed, 2, grid)->array;
  struct Placed *total = floats(on, zeros, 0, NULL), *sums = floats(on, zeros, 1, per_row);
  struct Placed* out = floats(on, zeros, 2, grid);

  CHECK_OK(treefold_reduce(on, in, &total->array, TREEFOLD_SUM, NULL));
  CHECK(holds(total, &(float){sum(x, size, 1)}));

  treefold_array backwards = *in;
  backwards.data = (float*)in->data + size - 1;
  backwards.strides = (const int64_t[]){-columns, -1};
  CHECK_OK(treefold_reduce(on, &backwards, &total->array, TREEFOLD_SUM, &(treefold_options){0}));
  CHECK(holds(total, &(float){sum(x + size - 1, size, -1)}));

  CHECK_OK(treefold_reduce(on, in, &out->array, TREEFOLD_SUM, &(treefold_options){.axes = last_axis}));
  CHECK(holds(out, x));  // an empty list reduces over no axis

  treefold_options options = {.axes = last_axis, .axis_count = 1};
  CHECK_OK(treefold_dot(on, in, &floats(on, y, 2, grid)->array, &sums->array, &options));
  for (int64_t r = 0; r < rows; ++r) expected[r] = dot(x + r * columns, 1, y + r * columns, columns);
  CHECK(holds(sums, expected));

  options.initial = &initial;
  options.skip_nan = 1;
  CHECK_OK(treefold_reduce(on, with_nan, &sums->array, TREEFOLD_SUM, &options));
  for (int64_t r = 0; r < rows; ++r) expected[r] = start + sum(mended + r * columns, columns, 1);
  CHECK(holds(sums, expected));

  options.exclusive = options.reverse = 1;
  CHECK_OK(treefold_scan(on, with_nan, &out->array, TREEFOLD_SUM, &options));
  for (int i = 0; i < size; ++i) {
    const int later = columns - 1 - i % columns;
    expected[i] = start + sum(mended + i + later, later, -1);
  }
  CHECK(holds(out, expected));

  const float mean = (float)((double)sum(x, size, 1) / size);
  for (int i = 0; i < size; ++i) expected[i] = x[i] - mean;
  CHECK_OK(treefold_reduce(on, in, &total->array, TREEFOLD_VAR, &(treefold_options){.ddof = 1}));
  CHECK(holds(total, &(float){(float)((double)dot(expected, 1, expected, size) / (size - 1))}));
}

static void test_recurrence(const treefold_executor* on) {
  const treefold_array* b = &floats(on, y, 2, grid)->array;
  struct Placed* out = floats(on, zeros, 2, grid);
  CHECK_OK(treefold_linear_recurrence(on, &floats(on, x, 2, grid)->array, b, &out->array, NULL));
  for (int i = 0; i < size; ++i)
    expected[i] = compose(x + i - i % columns, y + i - i % columns, i % columns + 1, 1).b;
  CHECK(holds(out, expected));

  const treefold_array a = host_float(&beta), initial = host_float(&start);
  const treefold_options upwards = {
      .axes = (const int64_t[]){0}, .axis_count = 1, .initial = &initial, .reverse = 1};
  CHECK_OK(treefold_linear_recurrence(on, &a, b, &out->array, &upwards));
  float factors[size], terms[size];
  for (int i = 0; i < size; ++i) {
    factors[i] = beta;
    terms[i] = i < size - columns ? y[i] : beta * start + y[i];
  }
  for (int i = 0; i < size; ++i) {
    const int bottom = size - columns + i % columns;
    expected[i] = compose(factors + bottom, terms + bottom, rows - i / columns, -columns).b;
  }
  CHECK(holds(out, expected));
}

static void test_segments(const treefold_executor* on) {
  float holed[size], mended[size];
  punch_hole(holed, mended);
  int32_t keys[size];
  for (int s = 0; s < segments; ++s) {
    for (int64_t i = offsets[s]; i < offsets[s + 1]; ++i) keys[i] = s;
  }
  const treefold_array initial = host_float(&start), filler = host_float(&fill);
  const treefold_array* values = &floats(on, holed, 1, flat)->array;
  const treefold_array* bounds = &place(on, offsets, sizeof offsets, TREEFOLD_INT64, 1, offset_count)->array;
  const treefold_array* by = &place(on, keys, sizeof keys, TREEFOLD_INT32, 1, flat)->array;

  treefold_options options = {.initial = &initial, .fill = &filler, .skip_nan = 1};
  for (int s = 0; s < segments; ++s)
    expected[s] = start + sum(mended + offsets[s], offsets[s + 1] - offsets[s], 1);
  expected[1] = fill;
  struct Placed* out = floats(on, zeros, 1, per_segment);
  CHECK_OK(treefold_segment_reduce(on, values, bounds, &out->array, TREEFOLD_SUM, &options));
  CHECK(holds(out, expected));

  out = floats(on, zeros, 1, per_segment);
  struct Placed* out_keys = place(on, zeros, segments * sizeof(int32_t), TREEFOLD_INT32, 1, per_segment);
  struct Placed* runs = place(on, zeros, sizeof(int64_t), TREEFOLD_INT64, 0, NULL);
  CHECK_OK(treefold_reduce_by_key(on, by, values, &out_keys->array, &out->array, &runs->array, TREEFOLD_SUM,
                                  &options));
  CHECK(holds(out, (float[]){expected[0], expected[2], expected[3], 0}));
  CHECK(holds(out_keys, (int32_t[]){0, 2, 3, 0}));
  CHECK(holds(runs, &(int64_t){3}));

  options.drop_out_of_range = 1;
  out = floats(on, zeros, 1, per_row);  // one too few for the last key
  CHECK_OK(treefold_scatter_reduce(on, values, by, &out->array, TREEFOLD_SUM, &options));
  CHECK(holds(out, expected));

  options = (treefold_options){.initial = &initial, .exclusive = 1, .skip_nan = 1};
  out = floats(on, zeros, 1, flat);
  CHECK_OK(treefold_segment_scan(on, values, bounds, &out->array, TREEFOLD_SUM, &options));
  for (int i = 0; i < size; ++i)
    expected[i] = start + sum(mended + offsets[keys[i]], i - offsets[keys[i]], 1);
  CHECK(holds(out, expected));

  options = (treefold_options){.reverse = 1, .skip_nan = 1};
  CHECK_OK(treefold_scan_by_key(on, by, values, &out->array, TREEFOLD_SUM, &options));
  for (int i = 0; i < size; ++i)
    expected[i] = sum(mended + offsets[keys[i] + 1] - 1, offsets[keys[i] + 1] - i, -1);
  CHECK(holds(out, expected));
}

static void test_products(const treefold_executor* on) {
  const treefold_array on_host = host_float(&alpha);
  const treefold_array* on_device = &floats(on, &beta, 0, NULL)->array;
  const treefold_array* entries = &floats(on, x, 1, flat)->array;

  const int64_t tall[] = {columns, rows}, per_column[] = {columns};
  const treefold_array* vector = &floats(on, y, 1, per_column)->array;
  struct Placed* out = floats(on, y, 1, per_row);
  const treefold_options options = {.alpha = &on_host, .beta = on_device, .transpose = 1};
  CHECK_OK(treefold_matvec(on, &floats(on, x, 2, tall)->array, vector, &out->array, &options));
  for (int r = 0; r < rows; ++r) expected[r] = alpha * dot(x + r, rows, y, columns) + beta * y[r];
  CHECK(holds(out, expected));

  int32_t indices[size];
  float gathered[size];
  for (int i = 0; i < size; ++i) {
    indices[i] = i * 7 % columns;
    gathered[i] = y[indices[i]];
  }
  const treefold_array* bounds = &place(on, offsets, sizeof offsets, TREEFOLD_INT64, 1, offset_count)->array;
  const treefold_array* at = &place(on, indices, sizeof indices, TREEFOLD_INT32, 1, flat)->array;
  out = floats(on, y, 1, per_segment);
  CHECK_OK(treefold_csr_matvec(on, segments, columns, bounds, at, entries, vector, &out->array, NULL));
  for (int s = 0; s < segments; ++s)
    expected[s] = dot(x + offsets[s], 1, gathered + offsets[s], offsets[s + 1] - offsets[s]);
  CHECK(holds(out, expected));

  out = floats(on, y, 1, flat);
  CHECK_OK(treefold_axpby(on, &on_host, entries, on_device, &out->array, NULL));
  CHECK_OK(treefold_wait(on));
  for (int i = 0; i < size; ++i) expected[i] = alpha * x[i] + beta * y[i];
  CHECK(holds(out, expected));
}

void test_results(const treefold_executor* executor) {
  fill_with_mixed_magnitudes(x, 1);
  fill_with_mixed_magnitudes(y, 2);
  float in_a_loop = 0;
  for (int i = 0; i < size; ++i) in_a_loop += x[i];
  CHECK(in_a_loop != sum(x, size, 1));  // the data shows a wrong order

  test_axes(executor);
  test_recurrence(executor);
  test_segments(executor);
  test_products(executor);

  treefold_dtype result = TREEFOLD_BOOL;
  CHECK_OK(treefold_result_dtype(TREEFOLD_SUM, TREEFOLD_UINT8, &result));
  CHECK(result == TREEFOLD_UINT64);
}
