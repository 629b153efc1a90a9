// Arrays whose type is known at run time, and the numbering of work-items.
#include "arguments.h"

// A pointer to a kernel's arguments stays in registers only if all that takes it is inlined.
#define TF_INLINE static inline __attribute__((always_inline))

typedef struct {
  __global uchar* data;
  int dtype;
  long step;
} TfArray;

// Declares an array as a kernel's parameter, and makes a TfArray of it.
#define TF_ARRAY(name) __global uchar *name##_buffer, TfLayout name##_layout
#define TF_OPEN(name) \
  tf_open(name##_buffer, name##_layout.byte_offset, name##_layout.dtype, name##_layout.step)

TF_INLINE TfArray tf_open(__global uchar* buffer, long byte_offset, long dtype, long step) {
  const TfArray array = {buffer + byte_offset, (int)dtype, step};
  return array;
}

#define TF_AS(T, array) ((__global T*)(array).data)

// A large grid is launched in parts, so every kernel's first parameter is `first_group`.
#define TF_GROUP (first_group + (long)get_group_id(0))
#define TF_ITEM (TF_GROUP * (long)get_local_size(0) + (long)get_local_id(0))

// Sign-extends, so a uint64 from 2^63 up is read as negative.
TF_INLINE long tf_read_integer(TfArray array, long at) {
  switch (array.dtype) {
    case TF_BOOL: return array.data[at] != 0;
    case TF_INT8: return TF_AS(char, array)[at];
    case TF_UINT8: return array.data[at];
    case TF_INT16: return TF_AS(short, array)[at];
    case TF_UINT16: return TF_AS(ushort, array)[at];
    case TF_INT32: return TF_AS(int, array)[at];
    case TF_UINT32: return TF_AS(uint, array)[at];
    default: return TF_AS(long, array)[at];
  }
}

TF_INLINE void tf_write_integer(TfArray array, long at, ulong value) {
  switch (array.dtype) {
    case TF_BOOL:
    case TF_INT8:
    case TF_UINT8: array.data[at] = (uchar)value; break;
    case TF_INT16:
    case TF_UINT16: TF_AS(ushort, array)[at] = (ushort)value; break;
    case TF_INT32:
    case TF_UINT32: TF_AS(uint, array)[at] = (uint)value; break;
    default: TF_AS(ulong, array)[at] = value;
  }
}

TF_INLINE long tf_key(TfArray keys, long index) { return tf_read_integer(keys, index * keys.step); }

// Cheaper, for 32 or 64 bits that are known not to be negative.
TF_INLINE long tf_natural(TfArray array, long index) {
  const bool wide = array.dtype == TF_INT64 || array.dtype == TF_UINT64;
  return wide ? TF_AS(long, array)[index * array.step] : (long)TF_AS(uint, array)[index * array.step];
}

TF_INLINE bool tf_is_below(long index, long limit) { return (ulong)index < (ulong)limit; }

// How many of the first `count` items of a sorted array are at most `value`.
TF_INLINE long tf_count_up_to(TfArray sorted, long count, long value) {
  long low = 0;
  while (low < count) {
    const long middle = (low + count) >> 1;
    if (tf_natural(sorted, middle) <= value) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

TF_INLINE TfOffsets tf_advance(TfOffsets at, TfOffsets step, long count) {
  const TfOffsets moved = {at.in + step.in * count, at.out + step.out * count,
                           at.per_line + step.per_line * count, at.in2 + step.in2 * count};
  return moved;
}
