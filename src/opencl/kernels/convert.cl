// Loads and stores a TfNumber in an array of any type that a checked call can bring, as core/convert.hpp
// does.
#include "numbers.cl"

#if TF_CATEGORY == TF_BOOLEAN

// From the bits alone, so that it takes no float64 and flushes no subnormal.
TF_INLINE TfNumber tf_truth_of(ulong magnitude, ulong infinity) {
  return (magnitude != 0 ? 1 : 0) | (magnitude > infinity ? TF_WAS_NAN : 0);
}
TF_INLINE TfNumber tf_truth_of_float(TfArray array, long at) {
  return tf_truth_of(TF_AS(uint, array)[at] & 0x7fffffff, 0x7f800000);
}
TF_INLINE TfNumber tf_truth_of_double(TfArray array, long at) {
  return tf_truth_of(TF_AS(ulong, array)[at] & LONG_MAX, 0x7ff0000000000000UL);
}

TF_INLINE TfNumber tf_load(TfArray array, long at) {
  switch (array.dtype) {
    case TF_FLOAT16: return tf_truth_of(TF_AS(ushort, array)[at] & 0x7fff, 0x7c00);
    case TF_BFLOAT16: return tf_truth_of(TF_AS(ushort, array)[at] & 0x7fff, 0x7f80);
    case TF_FLOAT32: return tf_truth_of_float(array, at);
    case TF_FLOAT64: return tf_truth_of_double(array, at);
    case TF_COMPLEX64: return tf_truth_of_float(array, 2 * at) | tf_truth_of_float(array, 2 * at + 1);
    case TF_COMPLEX128: return tf_truth_of_double(array, 2 * at) | tf_truth_of_double(array, 2 * at + 1);
    default: return tf_read_integer(array, at) != 0;
  }
}

#elif TF_CATEGORY == TF_INTEGER

TF_INLINE TfNumber tf_load(TfArray array, long at) { return (TfNumber)tf_read_integer(array, at); }

#else

TF_INLINE TfReal tf_load_real(TfArray array, long at) {
  switch (array.dtype) {
    case TF_FLOAT16: return vload_half(0, TF_AS(half, array) + at);
    case TF_BFLOAT16: return as_float((uint)TF_AS(ushort, array)[at] << 16);
    case TF_FLOAT32: return TF_AS(float, array)[at];
#if TF_HAS_FLOAT64
    case TF_FLOAT64: return (TfReal)TF_AS(double, array)[at];
#endif
    case TF_UINT64: return (TfReal)TF_AS(ulong, array)[at];
    default: return (TfReal)tf_read_integer(array, at);
  }
}

TF_INLINE TfNumber tf_load(TfArray array, long at) {
#if TF_CATEGORY == TF_COMPLEX
  if (array.dtype == TF_COMPLEX64)
    return tf_number(TF_AS(float, array)[2 * at], TF_AS(float, array)[2 * at + 1]);
#if TF_HAS_FLOAT64
  if (array.dtype == TF_COMPLEX128)
    return tf_number((TfReal)TF_AS(double, array)[2 * at], (TfReal)TF_AS(double, array)[2 * at + 1]);
#endif
#endif
  return tf_number(tf_load_real(array, at), 0);
}

#endif

#if TF_CATEGORY <= TF_INTEGER

TF_INLINE void tf_store(TfArray array, long at, TfNumber value) { tf_write_integer(array, at, value); }

#else

// A real array takes the real part.
TF_INLINE void tf_store(TfArray array, long at, TfNumber value) {
  const TfReal real = tf_canonical(tf_real_part(value));
#if TF_CATEGORY == TF_COMPLEX
  if (array.dtype >= TF_COMPLEX64) {
    TF_AS(TfReal, array)[2 * at] = real;
    TF_AS(TfReal, array)[2 * at + 1] = tf_canonical(value.imag);
    return;
  }
#endif
#if TF_BITS == 32
  if (array.dtype == TF_FLOAT16) {
    if (real != real) {
      TF_AS(ushort, array)[at] = 0x7e00;
    } else {
      vstore_half_rte(real, 0, TF_AS(half, array) + at);
    }
    return;
  }
  if (array.dtype == TF_BFLOAT16) {
    TF_AS(ushort, array)[at] = (ushort)((as_uint(real) + 0x7fff + (as_uint(real) >> 16 & 1)) >> 16);
    return;
  }
#endif
  TF_AS(TfReal, array)[at] = real;
}

#endif
