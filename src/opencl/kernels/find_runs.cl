// Turns runs of equal keys into offsets. Each work-item counts the runs that begin in its share, the host
// queues a scan of those counts, and each then writes its own.
#include "faults.cl"

TF_INLINE bool tf_begins_run(TfArray keys, long index) {
  return index == 0 || tf_key(keys, index) != tf_key(keys, index - 1);
}

__kernel void tf_count_runs(long first_group, TF_ARRAY(keys), long elements, long share, long shares,
                            TF_ARRAY(counts)) {
  if (TF_ITEM >= shares) return;
  const long end = min(elements, (TF_ITEM + 1) * share);
  long runs = 0;
  for (long index = TF_ITEM * share; index < end; ++index) runs += tf_begins_run(TF_OPEN(keys), index);
  TF_AS(long, TF_OPEN(counts))[TF_ITEM] = runs;
}

__kernel void tf_write_runs(long first_group, TF_ARRAY(keys), long elements, long share, long shares,
                            TF_ARRAY(runs_before), long room, TF_ARRAY(offsets), long has_run_keys,
                            TF_ARRAY(run_keys), TF_ARRAY(count), TF_ARRAY(faults), long call) {
  if (TF_ITEM >= shares) return;
  const TfArray keys = TF_OPEN(keys);
  const TfArray offsets = TF_OPEN(offsets);
  const TfArray run_keys = TF_OPEN(run_keys);
  const long end = min(elements, (TF_ITEM + 1) * share);
  long run = TF_AS(long, TF_OPEN(runs_before))[TF_ITEM];
  for (long index = TF_ITEM * share; index < end; ++index) {
    if (!tf_begins_run(keys, index)) continue;
    if (run <= room) tf_write_integer(offsets, run * offsets.step, index);
    if (run < room && has_run_keys) tf_write_integer(run_keys, run * run_keys.step, tf_key(keys, index));
    ++run;
  }
  if (TF_ITEM < shares - 1) return;
  *TF_AS(long, TF_OPEN(count)) = run;
  if (run <= room) {
    tf_write_integer(offsets, run * offsets.step, elements);
  } else {
    tf_record(TF_OPEN(faults), TF_TOO_MANY_RUNS, call, TF_INT64, 0, run, 0, room);
  }
}
