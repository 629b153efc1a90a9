// log(sum(exp(x))), as detail::LogSumExp.
#include "convert.cl"
#include "operators/exp_log.cl"

typedef struct {
  TfReal greatest;
  TfReal others;
} TfAccumulator;

TF_INLINE TfAccumulator tf_enter(const TfCall* call, TfNumber value, long position) {
  const TfAccumulator alone = {value, 0};
  return alone;
}

TF_INLINE TfAccumulator tf_combine(TfAccumulator earlier, TfAccumulator later) {
  const bool later_wins = later.greatest > earlier.greatest || tf_is_nan(later.greatest);
  const TfReal weight = tf_exp_of_nonpositive(tf_negated(tf_magnitude(earlier.greatest - later.greatest)));
  const TfReal share = (1 + (later_wins ? earlier.others : later.others)) * weight;
  const TfAccumulator total = {later_wins ? later.greatest : earlier.greatest,
                               (later_wins ? later.others : earlier.others) + share};
  return total;
}

TF_INLINE void tf_write(const TfCall* call, long at, TfAccumulator total, long length) {
  const TfReal sum = total.greatest + tf_log_of_one_plus(total.others);
  tf_store(call->out, at, tf_bits_of(total.others) == 0 ? total.greatest : sum);
}
