// A user's operator, on the elements of an array or the values of a user's function. It is its own source.
// The host defines TfAccumulator, TF_OPERATOR, TF_WRITE_OUT and TF_ELEMENT.

// These names are no user's, so they cannot hide the operator.
TF_INLINE TfAccumulator tf_combine(TfAccumulator tf_earlier, TfAccumulator tf_later) {
  return TF_OPERATOR(tf_earlier, tf_later);
}

TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  TF_WRITE_OUT(call->out, at, total);
}

TF_INLINE TfAccumulator tf_fetch(const TfCall* tf_call, TfOffsets tf_at, long tf_position) {
  return TF_ELEMENT(tf_call, tf_at);
}

TF_INLINE TfAccumulator tf_start(const TfCall* call) {
  union {
    TfValueBytes bytes;
    TfAccumulator value;
  } start;
  start.bytes = call->task.start;
  return start.value;
}
