// The library's own exponential and logarithm, step for step as in core/exp_log.hpp. The host defines the
// constants and the two series from there.
#include "numbers.cl"

TF_INLINE TfReal tf_two_to_the(int exponent) {
  return tf_real_of((TfBits)(exponent + TF_BIAS) << TF_FRACTION_BITS);
}

// e^x for x <= 0. A NaN gives 0.
TF_INLINE TfReal tf_exp_of_nonpositive(TfReal x) {
  const TfReal rounder = (TfReal)((TfBits)3 << (TF_FRACTION_BITS - 1));
  x = x >= TF_EXP_VANISHES_BELOW ? x : TF_EXP_VANISHES_BELOW;
  const TfReal shifted = x * TF_LOG2_OF_E + rounder;
  const TfReal k = shifted - rounder;
  const TfReal r = (x - k * TF_LOG2_HIGH) - k * TF_LOG2_LOW;
  const TfReal near_one = 1 + (r + (r * r) * TF_EXP_SERIES(r));
  const int exponent = (int)(tf_bits_of(shifted) - tf_bits_of(rounder));
  return near_one * tf_two_to_the(exponent + 64) * tf_two_to_the(-64);
}

// log(1 + t) for t from 0 to 2^100.
TF_INLINE TfReal tf_log_of_one_plus(TfReal t) {
  const TfReal u = 1 + t;
  const int exponent = (int)((tf_bits_of(u) - tf_bits_of(TF_ROOT_OF_HALF)) >> TF_FRACTION_BITS);
  const TfReal scale = tf_two_to_the(-exponent);
  const TfReal k = (TfReal)exponent;
  const TfReal f = (u * scale - 1) + (t - (u - 1)) * scale;
  const TfReal s = tf_divide(f, 2 + f);
  const TfReal z = s * s;
  const TfReal shortfall = s * (f - z * TF_LOG_SERIES(z));
  return k * TF_LOG2_HIGH + (f - (shortfall - k * TF_LOG2_LOW));
}
