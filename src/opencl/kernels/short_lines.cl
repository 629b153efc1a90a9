// The kernel for lines that fit a run. A work-item takes TF_SHARE of them, to keep enough loads in flight.
#include "run.cl"

__kernel void tf_short_lines(TF_PARAMETERS) {
  TF_BEGIN(call);
  const long count = call->geometry.is.count;
  const long stride = get_local_size(0);
  const long first = TF_GROUP * stride * TF_SHARE + (long)get_local_id(0);
  if (first >= count) return;
  TfLine line[TF_SHARE];
  TfRun run[TF_SHARE];
  TF_UNROLL for (int k = 0; k < TF_SHARE; ++k) {
    // Past the last line it loads its own first again, since a branch would hold the later loads back.
    line[k] = tf_line(call, first + k * stride < count ? first + k * stride : first);
    tf_load_items(call, &line[k], 0, (int)call->geometry.is.length, &run[k]);
  }
  TF_UNROLL for (int k = 0; k < TF_SHARE; ++k) {
    if (first + k * stride >= count) continue;
#if TF_HAS_SCAN
    tf_scan_run(call, &run[k]);
    tf_end_scan(call, &line[k], &run[k]);
    tf_store_items(call, &line[k], 0, &run[k]);
#else
    tf_join_run(&run[k]);
    tf_end_line(call, &line[k], run[k].item[0]);
#endif
  }
}
