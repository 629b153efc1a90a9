#include "operators/average.cl"

typedef TfNumber TfAccumulator;

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) { return value; }
TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) {
  return tf_add(earlier, later);
}
TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  tf_store_sum(call, at, total, length);
}

#if TF_DEVIATES
#define TF_KEEP(call, at, total) TF_AS(TfReal, (call)->out)[at] = tf_real_part(total)
#endif
