// How many elements are not skipped. They are read as truths, which is enough to tell a NaN.
#include "convert.cl"

typedef long TfAccumulator;

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) {
  return position >= 0 ? 1 : call->task.start.word[0];
}
#define TF_SKIPPED(call, position) 0
TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) { return earlier + later; }
TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  TF_AS(long, call->out)[at] = total;
}
