// The order on a run: TF_RUN accumulators in one work-item's registers, of which the first `valid` are real.

// The host sizes scratch and local memory by this.
typedef char tf_accumulator_has_the_size_expected[sizeof(TfAccumulator) == TF_ACCUMULATOR_BYTES ? 1 : -1];

typedef struct {
  int valid;  // first, or Oclgrind takes a copy of item 0 for one of the whole
  TfAccumulator item[TF_RUN];
  // Of a scan: the total of all that has been added on from the left.
  TfAccumulator before;
  bool has_before;
} TfRun;

// In a scan, padding comes after every element and reaches no result. Only a user's operator could tell.
#define TF_TAKES_PART(run, i) (!TF_CUSTOM_OPERATOR || (i) < (run)->valid)

TF_INLINE int tf_clamped(long count, int most) { return (int)clamp(count, 0L, (long)most); }

TF_INLINE void tf_load_items(const TfCall* call, const TfLine* line, long first, int valid, TfRun* run) {
  TF_UNROLL for (int i = 0; i < TF_RUN; ++i) {
    run->item[i] = i < valid ? tf_fetch(call, tf_place(call, line, first + i), first + i) : tf_start(call);
  }
  run->valid = valid;
}

TF_INLINE void tf_store_items(const TfCall* call, const TfLine* line, long first, const TfRun* run) {
  TF_UNROLL for (int i = 0; i < TF_RUN; ++i) {
    if (i < run->valid) tf_write(call, tf_place(call, line, first + i).out, run->item[i], 0);
  }
}

// Leaves the total in item 0, and in each other the total of the largest aligned block that ends just before
// it.
TF_INLINE void tf_join_run(TfRun* run) {
  TF_UNROLL for (int level = 0; level < TF_RUN_BITS; ++level) {
    TF_UNROLL for (int pair = 0; pair < TF_RUN / 2; ++pair) {
      const int left = pair << (level + 1);
      const int right = left + (1 << level);
      if (right >= TF_RUN || right >= run->valid) continue;
      const TfAccumulator earlier = run->item[left];
      run->item[left] = tf_combine(earlier, run->item[right]);
      run->item[right] = earlier;
    }
  }
}

// Inclusive. Returns the total, which for a partial run may hold padding.
TF_INLINE TfAccumulator tf_scan_run(const TfCall* call, TfRun* run) {
  TF_UNROLL for (int level = 0; level < TF_RUN_BITS; ++level) {
    TF_UNROLL for (int pair = 0; pair < TF_RUN / 2; ++pair) {
      const int right = (pair >> level << (level + 1)) + (1 << level);
      const int i = right + (pair & ((1 << level) - 1));
      if (TF_TAKES_PART(run, i)) run->item[i] = tf_combine(run->item[right - 1], run->item[i]);
    }
  }
  run->before = tf_start(call);
  run->has_before = false;
  TfAccumulator total = run->item[0];
  TF_UNROLL for (int i = 1; i < TF_RUN; ++i) {
    if (TF_TAKES_PART(run, i)) total = run->item[i];
  }
  return total;
}

TF_INLINE void tf_add_onto_items(TfRun* run, TfAccumulator earlier) {
  TF_UNROLL for (int i = 0; i < TF_RUN; ++i) {
    if (TF_TAKES_PART(run, i)) run->item[i] = tf_combine(earlier, run->item[i]);
  }
}

// Takes the blocks before the run, smallest first. An associative operator adds them on as one, in the end.
TF_INLINE void tf_prepend(const TfCall* call, TfRun* run, TfAccumulator earlier) {
  if (!TF_ASSOCIATIVE) tf_add_onto_items(run, earlier);
  if (!TF_ASSOCIATIVE && !call->task.exclusive) return;
  run->before = run->has_before ? tf_combine(earlier, run->before) : earlier;
  run->has_before = true;
}

// Takes what lies outside the line, and leaves the results.
TF_INLINE void tf_end_scan(const TfCall* call, const TfLine* line, TfRun* run) {
  const int outside = (int)popcount(call->task.offset);
  TF_ROLLED for (int k = 0; k < outside + call->task.has_initial; ++k) {
    tf_prepend(
        call, run,
        k < outside ? TF_AS(TfAccumulator, call->per_line)[line->origin.per_line + k] : tf_start(call));
  }
  if (TF_ASSOCIATIVE && run->has_before) tf_add_onto_items(run, run->before);
  if (!call->task.exclusive) return;
  TF_UNROLL for (int i = TF_RUN - 1; i > 0; --i) run->item[i] = run->item[i - 1];
  run->item[0] = run->before;
}

TF_INLINE __global TfAccumulator* tf_total(const TfCall* call, const TfLine* line, long piece) {
  return TF_AS(TfAccumulator, call->totals) + tf_slot(call, line, piece);
}

#ifndef TF_KEEP
#define TF_KEEP(call, at, total) TF_AS(TfAccumulator, (call)->out)[at] = (total)
#endif

// Writes a reduction's result.
TF_INLINE void tf_end_line(const TfCall* call, const TfLine* line, TfAccumulator total) {
  if (!TF_CUSTOM_OPERATOR && call->task.keeps_totals) {
    TF_KEEP(call, line->origin.out, total);
    return;
  }
  if (call->task.has_initial && line->length > 0) total = tf_combine(tf_start(call), total);
  tf_write(call, line->origin.out, total, line->length);
}

TF_INLINE bool tf_is_one_piece(const TfCall* call, const TfLine* line) {
  return line->length <= 1L << call->task.piece_bits;
}

TF_INLINE void tf_end_piece(const TfCall* call, const TfLine* line, long piece, TfAccumulator total) {
  if (tf_is_one_piece(call, line)) {
    tf_end_line(call, line, total);
  } else {
    *tf_total(call, line, piece) = total;
  }
}
