// The 2-norm, as detail::Norm, whose constants the host defines.
#include "convert.cl"

typedef struct {
  TfReal small;
  TfReal medium;
  TfReal large;
} TfAccumulator;

TF_INLINE TfAccumulator tf_square(TfReal part) {
  const bool small = tf_magnitude(part) < TF_LEAST_MEDIUM;
  const bool large = tf_magnitude(part) > TF_GREATEST_MEDIUM;
  const TfReal scaled = part * (small ? TF_UP : (large ? TF_DOWN : 1));
  const TfReal squared = scaled * scaled;
  const TfAccumulator sums = {small ? squared : 0, small || large ? 0 : squared, large ? squared : 0};
  return sums;
}

TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) {
  const TfAccumulator sums = {earlier.small + later.small, earlier.medium + later.medium,
                              earlier.large + later.large};
  return sums;
}

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) {
  const TfAccumulator real = tf_square(tf_real_part(value));
  return TF_CATEGORY == TF_COMPLEX ? tf_combine(real, tf_square(tf_imag_part(value))) : real;
}

TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  const bool large = total.large != 0;
  const bool small = !large && total.medium == 0;
  const TfReal lesser = (large ? total.medium : total.small) * TF_DOWN * TF_DOWN;
  const TfReal sum = small ? total.small : (large ? total.large : total.medium) + lesser;
  tf_store(call->out, at, tf_number(tf_square_root(sum) * (large ? TF_UP : (small ? TF_DOWN : 1)), 0));
}
