// argmin and argmax. An initial value enters at position -1.
#include "operators/keys.cl"

typedef struct {
  ulong key;
  long position;
} TfAccumulator;

TF_INLINE TfAccumulator tf_contender(ulong key, long position) {
  const TfAccumulator contender = {key, position};
  return contender;
}

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) {
  return tf_contender(tf_key_of(call, value), position);
}
// No float has the key 0.
#define TF_SKIPPED(call, position) tf_contender(0, -1)
TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) {
  const bool later_wins = later.key > earlier.key;
  return tf_contender(later_wins ? later.key : earlier.key, later_wins ? later.position : earlier.position);
}
TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  TF_AS(long, call->out)[at] = total.position;
}
