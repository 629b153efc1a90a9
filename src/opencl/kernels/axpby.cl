// y = alpha * x + beta * y, as in core/axpby.hpp.
#include "convert.cl"

TF_INLINE TfNumber tf_factor(const TfFactor* factor, TfArray numerator, TfArray denominator) {
  const TfNumber whole = factor->numerator_is_array ? tf_load(numerator, 0) : TF_NUMBER_IN(factor->numerator);
#if TF_CATEGORY == TF_INTEGER
  return factor->negated ? 0 - whole : whole;
#else
  TfReal real = tf_real_part(whole);
  TfReal imag = tf_imag_part(whole);
  if (factor->divides) {
    const TfReal divisor = factor->denominator_is_array ? tf_load_real(denominator, 0)
                                                        : tf_real_part(TF_NUMBER_IN(factor->denominator));
    real = tf_divide(real, divisor);
    imag = tf_divide(imag, divisor);
  }
  return factor->negated ? tf_number(tf_negated(real), tf_negated(imag)) : tf_number(real, imag);
#endif
}

TF_INLINE bool tf_is_zero(TfNumber value) {
#if TF_CATEGORY == TF_INTEGER
  return value == 0;
#else
  return tf_real_part(value) == 0 && tf_imag_part(value) == 0;
#endif
}

TF_INLINE TfNumber tf_times(TfNumber factor, TfNumber value) {
#if TF_CATEGORY == TF_COMPLEX
  if (factor.real == 1 && factor.imag == 0) return value;
#endif
  return tf_multiply(factor, value);
}

__kernel void tf_axpby(long first_group, long length, TF_ARRAY(x), TF_ARRAY(y), TfFactor alpha,
                       TF_ARRAY(alpha_over), TF_ARRAY(alpha_under), TfFactor beta, TF_ARRAY(beta_over),
                       TF_ARRAY(beta_under)) {
  if (TF_ITEM >= length) return;
  const TfArray x = TF_OPEN(x);
  const TfArray y = TF_OPEN(y);
  const TfNumber of_x = tf_factor(&alpha, TF_OPEN(alpha_over), TF_OPEN(alpha_under));
  const TfNumber of_y = tf_factor(&beta, TF_OPEN(beta_over), TF_OPEN(beta_under));
  TfNumber result = tf_times(of_x, tf_load(x, TF_ITEM * x.step));
  if (!tf_is_zero(of_y)) result = tf_add(result, tf_times(of_y, tf_load(y, TF_ITEM * y.step)));
  tf_store(y, TF_ITEM * y.step, result);
}
