// Feeds a built-in operator with an array's elements, their products with another's, their squared deviations
// from the means in another, or a user's function's values.

#ifndef TF_SKIPPED
#define TF_SKIPPED(call, position) tf_enter(call, TF_NUMBER_IN((call)->task.identity), position)
#endif

#ifdef TF_ELEMENT

// These names are no user's, so they cannot hide the function.
TF_INLINE TfNumber tf_element(const TfCall* tf_call, TfOffsets tf_at) {
  const TfResult tf_result = TF_ELEMENT(tf_call, tf_at);
#if TF_CATEGORY == TF_BOOLEAN
  return TF_REAL_PART(tf_result) != 0 || TF_IMAG_PART(tf_result) != 0;
#elif TF_CATEGORY == TF_INTEGER
  return (TfNumber)tf_result;
#else
  return tf_number((TfReal)TF_REAL_PART(tf_result), (TfReal)TF_IMAG_PART(tf_result));
#endif
}

#else

TF_INLINE TfNumber tf_element(const TfCall* call, TfOffsets at) { return tf_load(call->in, at.in); }

#endif

TF_INLINE TfAccumulator tf_fetch(const TfCall* call, TfOffsets at, long position) {
  TfNumber value = tf_element(call, at);
  if (call->task.skip_nan && tf_is_nan(value)) return TF_SKIPPED(call, position);
#if TF_MULTIPLIES
  value = tf_multiply(value, tf_load(call->in2, at.in2));
#elif TF_DEVIATES
  const TfNumber mean = TF_AS(TfNumber, call->in2)[at.in2];
  const TfReal real = tf_real_part(value) - tf_real_part(mean);
  const TfReal imag = tf_imag_part(value) - tf_imag_part(mean);
  value = tf_number(TF_CATEGORY == TF_COMPLEX ? real * real + imag * imag : real * real, 0);
#endif
  return tf_enter(call, value, position);
}

TF_INLINE TfAccumulator tf_start(const TfCall* call) {
  return tf_enter(call, TF_NUMBER_IN(call->task.start), -1);
}
