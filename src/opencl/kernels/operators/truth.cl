// any, and with `flip` set, all.
#include "convert.cl"

typedef uint TfAccumulator;

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) {
  return (value & 1) ^ (uint)call->task.flip;
}
TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) { return earlier | later; }
TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  call->out.data[at] = total != call->task.flip;
}
