// A sum that knows how many of its terms were not skipped.
#include "operators/average.cl"

typedef struct {
  TfNumber sum;
#if TF_CATEGORY == TF_REAL && TF_BITS == 32
  uint unused;  // in place of padding, which would be copied without ever being written
#endif
  long count;
} TfAccumulator;

TF_INLINE TfAccumulator tf_counted(TfNumber sum, long count) {
  const TfAccumulator counted = {.sum = sum, .count = count};
  return counted;
}

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) {
  return tf_counted(value, position >= 0);
}
#define TF_SKIPPED(call, position) tf_counted(tf_number(0, 0), 0)
TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) {
  return tf_counted(tf_add(earlier.sum, later.sum), earlier.count + later.count);
}
TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  tf_store_sum(call, at, total.sum, total.count);
}

#if TF_DEVIATES
#define TF_KEEP(call, at, total)                                                   \
  (TF_AS(TfReal, (call)->out)[(at) * (128 / TF_BITS)] = tf_real_part((total).sum), \
   TF_AS(long, (call)->out)[2 * (at) + 1] = (total).count)
#endif
