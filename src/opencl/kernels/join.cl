// One round of the tree over the pieces' totals, in place: a work-item joins a run of nodes. After the last
// round, slot k of a line holds the total of the largest aligned block that ends just before piece k. So a
// scan finds the blocks before a piece by clearing the lowest set bit of k, over and over.
#include "run.cl"

__kernel void tf_join(TF_PARAMETERS) {
  TF_BEGIN(call);
  TfLine line;
  long first;
  if (!tf_find_nodes(call, TF_ITEM, &line, &first)) return;
  const long bits = call->task.node_bits;
  const long nodes = ((line.length - 1) >> (call->task.piece_bits + bits)) + 1;
  TfRun run;
  run.valid = tf_clamped(nodes - first, TF_RUN);
  if (run.valid < 2) return;
  TF_UNROLL for (int i = 0; i < TF_RUN; ++i) {
    run.item[i] = *tf_total(call, &line, (first + min(i, run.valid - 1)) << bits);
  }
  tf_join_run(&run);
  if (nodes <= TF_RUN && !call->task.scans) {
    tf_end_line(call, &line, run.item[0]);
    return;
  }
  TF_UNROLL for (int i = 0; i < TF_RUN; ++i) {
    if (i < (call->task.scans ? run.valid : 1)) *tf_total(call, &line, (first + i) << bits) = run.item[i];
  }
}
