// treefold for C99 and for foreign-function interfaces. docs/c.md is the guide.
//
// Later releases keep this binary interface: they only add functions and constants, and give reserved words a
// meaning that 0 turns off. So zero each struct before filling it in.
#ifndef TREEFOLD_H
#define TREEFOLD_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t treefold_status;
enum {
  TREEFOLD_OK = 0,
  TREEFOLD_ERROR_AXIS = 1,       // out of range or repeated
  TREEFOLD_ERROR_SHAPE = 2,      // ranks, shapes or strides that do not fit the call
  TREEFOLD_ERROR_TYPE = 3,       // an element type, or a pair of them, that the call does not take
  TREEFOLD_ERROR_VALUE = 4,      // any other bad argument
  TREEFOLD_ERROR_OVERLAP = 5,    // an output that shares memory with an input or with itself
  TREEFOLD_ERROR_DEVICE = 6,     // an absent device, an array in the wrong memory, or a failed device call
  TREEFOLD_ERROR_MEMORY = 7,     // an allocation failed
  TREEFOLD_ERROR_INTERNAL = -1,  // a bug in the library
};

typedef int32_t treefold_dtype;
enum {
  TREEFOLD_BOOL = 0,  // one byte
  TREEFOLD_INT8 = 1,
  TREEFOLD_INT16 = 2,
  TREEFOLD_INT32 = 3,
  TREEFOLD_INT64 = 4,
  TREEFOLD_UINT8 = 5,
  TREEFOLD_UINT16 = 6,
  TREEFOLD_UINT32 = 7,
  TREEFOLD_UINT64 = 8,
  TREEFOLD_FLOAT16 = 9,
  TREEFOLD_BFLOAT16 = 10,
  TREEFOLD_FLOAT32 = 11,
  TREEFOLD_FLOAT64 = 12,
  TREEFOLD_COMPLEX64 = 13,
  TREEFOLD_COMPLEX128 = 14,
};

typedef int32_t treefold_op;
enum {
  TREEFOLD_SUM = 0,
  TREEFOLD_PROD = 1,
  TREEFOLD_MIN = 2,
  TREEFOLD_MAX = 3,
  TREEFOLD_ANY = 4,
  TREEFOLD_ALL = 5,
  TREEFOLD_ARGMIN = 6,
  TREEFOLD_ARGMAX = 7,
  TREEFOLD_MEAN = 8,
  TREEFOLD_VAR = 9,
  TREEFOLD_STD = 10,
  TREEFOLD_NORM = 11,
  TREEFOLD_LOGSUMEXP = 12,
  TREEFOLD_COUNT = 13,
};

typedef int32_t treefold_space;
enum {
  TREEFOLD_SPACE_UNSPECIFIED = 0,  // wherever the executor works
  TREEFOLD_SPACE_HOST = 1,
  TREEFOLD_SPACE_CUDA = 2,
  TREEFOLD_SPACE_OPENCL = 3,
};

// Owns nothing. A "host number" is one of these with rank 0 in TREEFOLD_SPACE_HOST; any executor reads it
// before the call returns.
typedef struct treefold_array {
  void* data;  // the element whose indices are all 0
  treefold_dtype dtype;
  int32_t rank;
  const int64_t* shape;    // may be null at rank 0
  const int64_t* strides;  // in elements; null for dense and row-major
  treefold_space space;
  int32_t reserved[5];
} treefold_array;

// Each call lists the options that it takes, and refuses the rest. Zero is always the default, and a null
// pointer stands for all zeros. A flag is set by anything but 0.
typedef struct treefold_options {
  const int64_t* axes;  // null for every axis; a scan or a recurrence takes one
  int64_t axis_count;
  const treefold_array* initial;  // a host number; for a recurrence also an array
  const treefold_array* fill;     // a host number: the result of an empty segment or group
  const treefold_array* alpha;    // as for treefold_axpby; by default 1
  const treefold_array* beta;     // the same; by default 0
  double ddof;                    // var and std divide by the count less this
  int32_t exclusive;
  int32_t reverse;
  int32_t skip_nan;
  int32_t drop_out_of_range;
  int32_t transpose;
  int32_t reserved[45];
} treefold_options;

typedef struct treefold_executor treefold_executor;
typedef struct treefold_buffer treefold_buffer;

// As "1.2.3".
const char* treefold_version(void);
// Why this thread's last failed call failed, or "". It lasts until the thread's next failure, or its end.
const char* treefold_last_message(void);
// The type that NumPy would give.
treefold_status treefold_result_dtype(treefold_op op, treefold_dtype input, treefold_dtype* result);

// Executors. Several threads may use one. A failure leaves `*executor` null.

// `threads` is the most to use, or 0 for one on each processor.
treefold_status treefold_on_cpu(int32_t threads, treefold_executor** executor);
// `stream` is a cudaStream_t, or null. A `device` of -1 is the stream's, or for a default stream the current
// one.
treefold_status treefold_on_cuda(void* stream, int32_t device, treefold_executor** executor);
// `queue` is a cl_command_queue, or null for the library's own on `device`. A `device` of -1 is the queue's,
// or the first. Unless `accept_different_bits` is set, a call that the device cannot give the usual bits for
// is refused.
treefold_status treefold_on_opencl(void* queue, int32_t device, int32_t accept_different_bits,
                                   treefold_executor** executor);
// What stands for the start of a cl_mem in an array's `data`. It can be added to, but not read through.
treefold_status treefold_opencl_pointer(void* buffer, void** data);
// "cpu", "cuda", "cuda:N", "opencl", "opencl:N", or "auto": the first CUDA GPU if there is one, else the CPU.
treefold_status treefold_on_device(const char* name, treefold_executor** executor);
// Blocks until the queued calls are done, and reports any fault that the device found.
treefold_status treefold_wait(const treefold_executor* executor);
// Takes null too. It does not wait.
void treefold_executor_release(treefold_executor* executor);

// Memory on an executor's device. A buffer may outlive its executor.

// The bytes are left uninitialised. A failure leaves `*buffer` null.
treefold_status treefold_buffer_allocate(const treefold_executor* executor, size_t bytes,
                                         treefold_buffer** buffer);
// For an array's `data`. Null if the buffer is null or empty.
void* treefold_buffer_data(treefold_buffer* buffer);
// Both copy the whole buffer, whose size `bytes` must be, after the executor's earlier calls, and wait.
treefold_status treefold_copy_from_host(treefold_buffer* buffer, const void* source, size_t bytes);
treefold_status treefold_copy_to_host(const treefold_buffer* buffer, void* destination, size_t bytes);
// Takes null too. It waits for any device work that may still use the buffer.
void treefold_buffer_release(treefold_buffer* buffer);

// Along axes, as in docs/cpp.md.

// Options: axes, initial, skip_nan, ddof.
treefold_status treefold_reduce(const treefold_executor* executor, const treefold_array* in,
                                const treefold_array* out, treefold_op op, const treefold_options* options);
// Options: axes, exclusive, reverse, initial, skip_nan.
treefold_status treefold_scan(const treefold_executor* executor, const treefold_array* in,
                              const treefold_array* out, treefold_op op, const treefold_options* options);
// Options: axes.
treefold_status treefold_dot(const treefold_executor* executor, const treefold_array* x,
                             const treefold_array* y, const treefold_array* out,
                             const treefold_options* options);
// h[i] = a[i] * h[i - 1] + b[i], where `a` may be a host number. Options: axes (by default the last),
// reverse, initial.
treefold_status treefold_linear_recurrence(const treefold_executor* executor, const treefold_array* a,
                                           const treefold_array* b, const treefold_array* out,
                                           const treefold_options* options);

// Segments and keys, as in docs/segments.md.

// Options: initial, fill, skip_nan, ddof.
treefold_status treefold_segment_reduce(const treefold_executor* executor, const treefold_array* values,
                                        const treefold_array* offsets, const treefold_array* out,
                                        treefold_op op, const treefold_options* options);
// Options: exclusive, reverse, initial, skip_nan.
treefold_status treefold_segment_scan(const treefold_executor* executor, const treefold_array* values,
                                      const treefold_array* offsets, const treefold_array* out,
                                      treefold_op op, const treefold_options* options);
// `run_count` is one int64 on the executor's device. Options: as for treefold_segment_reduce.
treefold_status treefold_reduce_by_key(const treefold_executor* executor, const treefold_array* keys,
                                       const treefold_array* values, const treefold_array* out_keys,
                                       const treefold_array* out, const treefold_array* run_count,
                                       treefold_op op, const treefold_options* options);
// Options: as for treefold_segment_scan.
treefold_status treefold_scan_by_key(const treefold_executor* executor, const treefold_array* keys,
                                     const treefold_array* values, const treefold_array* out, treefold_op op,
                                     const treefold_options* options);
// Options: initial, fill, skip_nan, ddof, drop_out_of_range.
treefold_status treefold_scatter_reduce(const treefold_executor* executor, const treefold_array* values,
                                        const treefold_array* keys, const treefold_array* out, treefold_op op,
                                        const treefold_options* options);

// Products, as in docs/matvec.md.

// y = alpha * (matrix x) + beta * y. Options: alpha, beta, transpose.
treefold_status treefold_matvec(const treefold_executor* executor, const treefold_array* matrix,
                                const treefold_array* x, const treefold_array* y,
                                const treefold_options* options);
// The same for a matrix in compressed rows.
treefold_status treefold_csr_matvec(const treefold_executor* executor, int64_t row_count,
                                    int64_t column_count, const treefold_array* offsets,
                                    const treefold_array* columns, const treefold_array* values,
                                    const treefold_array* x, const treefold_array* y,
                                    const treefold_options* options);
// y = alpha * x + beta * y. Each factor is a host number, or an array of one on the executor's device.
// Options: none.
treefold_status treefold_axpby(const treefold_executor* executor, const treefold_array* alpha,
                               const treefold_array* x, const treefold_array* beta, const treefold_array* y,
                               const treefold_options* options);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)

#endif
