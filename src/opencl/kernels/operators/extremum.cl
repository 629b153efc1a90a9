// min and max.
#include "operators/keys.cl"

typedef TfBits TfAccumulator;

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) {
  return tf_key_of(call, value);
}
TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) { return max(earlier, later); }
TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  tf_store(call->out, at, tf_value_of(call, total));
}
