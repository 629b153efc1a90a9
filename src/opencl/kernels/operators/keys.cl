// Turns a number into an unsigned key that is greatest for the winner, and back, as detail::Extremum does.
#include "convert.cl"

TF_INLINE TfBits tf_sign_mask(TfBits bits) { return (TfBits)((TfSignedBits)bits >> (TF_BITS - 1)); }

TF_INLINE TfBits tf_key_of(const TfCall* call, TfNumber value) {
#if TF_CATEGORY == TF_INTEGER
  return value ^ (TfBits)call->task.flip;
#else
  const TfBits bits = tf_bits_of(value);
  return tf_is_nan(value) ? ~(TfBits)0 : bits ^ (tf_sign_mask(bits) | TF_TOP_BIT) ^ (TfBits)call->task.flip;
#endif
}

TF_INLINE TfNumber tf_value_of(const TfCall* call, TfBits key) {
  key ^= (TfBits)call->task.flip;
#if TF_CATEGORY == TF_INTEGER
  return key;
#else
  return tf_real_of(key ^ (tf_sign_mask(~key) | TF_TOP_BIT));
#endif
}
