// Turns a sum into a mean, a variance or a deviation, as in core/average.hpp.
#include "convert.cl"

#if TF_AVERAGES

#if TF_HAS_FLOAT64
typedef double TfWide;
#define TF_WIDE_OF(bits) as_double(bits)
#else
typedef float TfWide;  // only for a caller who accepts different bits
#define TF_WIDE_OF(bits) as_float((uint)(bits))
#endif

TF_INLINE TfReal tf_averaged(const TfCall* call, TfReal sum, long length) {
  const TfWide divisor = (TfWide)length - TF_WIDE_OF(call->task.ddof);
  if (divisor <= 0) return tf_real_of(TF_QUIET_NAN);
  TfWide wide = (TfWide)sum / divisor;
  if (call->task.averaging == TF_ROOT_OF_QUOTIENT) wide = sqrt(wide);
  const TfReal nearest = (TfReal)wide;
  if (call->out.dtype != TF_FLOAT16 && call->out.dtype != TF_BFLOAT16) return nearest;
  // Rounded to odd, so that rounding it again to 16 bits is as good as rounding once.
  const TfBits bits = tf_bits_of(nearest);
  if ((TfWide)nearest == wide || wide != wide || bits % 2 != 0) return nearest;
  return tf_real_of(fabs((TfWide)nearest) > fabs(wide) ? bits - 1 : bits + 1);
}

#endif

TF_INLINE void tf_store_sum(const TfCall* call, long at, TfNumber sum, long length) {
#if TF_AVERAGES
  sum = tf_number(tf_averaged(call, tf_real_part(sum), length), tf_averaged(call, tf_imag_part(sum), length));
#endif
  tf_store(call->out, at, sum);
}
