// The maps h -> factor * h + term, as in core/affine.hpp. It is its own source.
#include "convert.cl"

typedef struct {
  TfNumber factor;
  TfNumber term;
} TfAccumulator;

TF_INLINE TfAccumulator tf_map(TfNumber factor, TfNumber term) {
  const TfAccumulator map = {factor, term};
  return map;
}

TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) {
  return tf_map(tf_multiply(earlier.factor, later.factor),
                tf_add(tf_multiply(later.factor, earlier.term), later.term));
}

TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  tf_store(call->out, at, total.term);
}

TF_INLINE TfAccumulator tf_fetch(const TfCall* call, TfOffsets at, long position) {
  const TfTask* task = &call->task;
  const TfNumber factor = task->has_factor ? TF_NUMBER_IN(task->factor) : tf_load(call->in2, at.in2);
  const TfNumber term = tf_load(call->in, at.in);
  if (task->starts == TF_NO_START || position != 0 || task->offset != 0) return tf_map(factor, term);
  const TfNumber start =
      task->starts == TF_START_OF_EACH ? tf_load(call->per_line, at.per_line) : TF_NUMBER_IN(task->start);
  return tf_map(factor, tf_add(tf_multiply(factor, start), term));
}

// Only padding, since the scan is inclusive.
TF_INLINE TfAccumulator tf_start(const TfCall* call) { return tf_map(tf_number(0, 0), tf_number(0, 0)); }
