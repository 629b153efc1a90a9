// Kernels in which a work-item takes a piece of a line by itself, one run after another. They need no local
// memory, and their one barrier only keeps neighbours in step. A stack holds the totals of the aligned blocks
// so far, one for each set bit.
#include "run.cl"

#ifndef TF_IN_STEP
#define TF_IN_STEP 0
#endif

// Whether the work-item goes on. One that keeps in step must, even without a piece; all lines are then as
// long.
TF_INLINE bool tf_begin_piece(const TfCall* call, long item, TfLine* line, long* piece, bool* idle) {
  *idle = !tf_find_piece(call, item, line, piece);
  return !*idle || (TF_IN_STEP && tf_find_piece(call, 0, line, piece));
}

TF_INLINE void tf_push(TfAccumulator* stack, int* depth, uint number, TfAccumulator total) {
  TF_ROLLED for (; number % 2 == 1; number /= 2) total = tf_combine(stack[--*depth], total);
  stack[(*depth)++] = total;
}

TF_INLINE TfAccumulator tf_reduce_items(const TfCall* call, const TfLine* line, long first, int valid) {
  TfRun run;
  tf_load_items(call, line, first, valid, &run);
  tf_join_run(&run);
  return run.item[0];
}

TF_INLINE int tf_piece_length(const TfCall* call, const TfLine* line, long piece) {
  return tf_clamped(line->length - (piece << call->task.piece_bits), 1 << call->task.piece_bits);
}

TF_INLINE void tf_fill(const TfCall* call, long at) {
  const long bytes = call->task.fill_bytes;
  TF_UNROLL for (int byte = 0; byte < TF_MOST_OUT_BYTES; ++byte) {
    if (byte < bytes)
      call->out.data[at * bytes + byte] = (uchar)(call->task.fill.word[byte / 8] >> (byte % 8 * 8));
  }
}

__kernel void tf_reduce_pieces(TF_PARAMETERS) {
  TF_BEGIN(call);
  TfLine line;
  long piece;
  bool idle;
  if (!tf_begin_piece(call, TF_ITEM, &line, &piece, &idle)) return;
  if (call->task.scans && tf_is_one_piece(call, &line)) return;
  if (line.length == 0 && call->task.fill_bytes > 0) {
    tf_fill(call, line.origin.out);
    return;
  }
  const int length = tf_piece_length(call, &line, piece);
  TfAccumulator stack[TF_MOST_RUN_BITS + 1];
  int depth = 0;
  TF_ROLLED for (int done = 0; done < length; done += TF_RUN) {
    if (TF_IN_STEP) barrier(CLK_LOCAL_MEM_FENCE);
    if (idle) continue;
    const long first = (piece << call->task.piece_bits) + done;
    // The same twice, so that a whole run is compiled with no conditions.
    tf_push(stack, &depth, done / TF_RUN,
            TF_SPECIALISED && length - done >= TF_RUN
                ? tf_reduce_items(call, &line, first, TF_RUN)
                : tf_reduce_items(call, &line, first, min(length - done, TF_RUN)));
  }
  if (idle) return;
  TfAccumulator total = depth > 0 ? stack[--depth] : tf_start(call);
  TF_ROLLED while (depth > 0) total = tf_combine(stack[--depth], total);
  tf_end_piece(call, &line, piece, total);
}

#if TF_HAS_SCAN

// Returns the run's own total.
TF_INLINE TfAccumulator tf_scan_items(const TfCall* call, const TfLine* line, long first, int valid,
                                      const TfAccumulator* stack, int depth) {
  TfRun run;
  tf_load_items(call, line, first, valid, &run);
  const TfAccumulator total = tf_scan_run(call, &run);
  TF_ROLLED while (depth > 0) tf_prepend(call, &run, stack[--depth]);
  TF_ROLLED for (long k = first >> call->task.piece_bits; k > 0; k &= k - 1) {
    tf_prepend(call, &run, *tf_total(call, line, k));
  }
  tf_end_scan(call, line, &run);
  tf_store_items(call, line, first, &run);
  return total;
}

__kernel void tf_scan_pieces(TF_PARAMETERS) {
  TF_BEGIN(call);
  TfLine line;
  long piece;
  bool idle;
  if (!tf_begin_piece(call, TF_ITEM, &line, &piece, &idle)) return;
  const int length = tf_piece_length(call, &line, piece);
  TfAccumulator stack[TF_MOST_RUN_BITS + 1];
  int depth = 0;
  TF_ROLLED for (int done = 0; done < length; done += TF_RUN) {
    if (TF_IN_STEP) barrier(CLK_LOCAL_MEM_FENCE);
    if (idle) continue;
    const long first = (piece << call->task.piece_bits) + done;
    const TfAccumulator total =
        TF_SPECIALISED && length - done >= TF_RUN
            ? tf_scan_items(call, &line, first, TF_RUN, stack, depth)
            : tf_scan_items(call, &line, first, min(length - done, TF_RUN), stack, depth);
    if (length - done > TF_RUN) tf_push(stack, &depth, done / TF_RUN, total);
  }
}

#endif
