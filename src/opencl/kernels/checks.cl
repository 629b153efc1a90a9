// Finds the first bad offset, key or column.
#include "faults.cl"

TF_INLINE long tf_offset_before(TfArray offsets, long index) {
  return index == 0 ? 0 : tf_key(offsets, index - 1);
}

TF_INLINE bool tf_offset_is_bad(TfArray offsets, long index, long elements) {
  const long offset = tf_key(offsets, index);
  return !tf_is_below(offset, elements + 1) || offset < tf_offset_before(offsets, index);
}

// The first index that may be bad, or -1. It leaves the record ready for the next check.
TF_INLINE long tf_take_suspect(TfArray faults, long shift) {
  const uint suspect = TF_AS(TfFaults, faults)->suspect;
  TF_AS(TfFaults, faults)->suspect = UINT_MAX;
  return suspect == UINT_MAX ? -1 : (long)suspect << shift;
}

__kernel void tf_check_offsets(long first_group, TF_ARRAY(faults), TF_ARRAY(offsets), long count,
                               long elements, long shift) {
  if (TF_ITEM <= count && tf_offset_is_bad(TF_OPEN(offsets), TF_ITEM, elements))
    tf_suspect(TF_OPEN(faults), TF_ITEM, shift);
}

__kernel void tf_report_offset(long first_group, TF_ARRAY(faults), TF_ARRAY(offsets), long count,
                               long elements, long shift, long call) {
  if (TF_ITEM > 0) return;
  const TfArray faults = TF_OPEN(faults);
  const TfArray offsets = TF_OPEN(offsets);
  long index = tf_take_suspect(faults, shift);
  TF_AS(TfFaults, faults)->offsets_are_bad = index >= 0;
  if (index < 0) return;
  while (index < count && !tf_offset_is_bad(offsets, index, elements)) ++index;
  tf_record(faults, TF_BAD_OFFSET, call, offsets.dtype, index, tf_key(offsets, index),
            tf_offset_before(offsets, index), elements);
}

// Of a key or a column. With `rows`, the elements before the first row do not count.
__kernel void tf_report_index(long first_group, TF_ARRAY(faults), TF_ARRAY(indices), long elements,
                              long limit, long shift, long kind, long call, long has_rows, TF_ARRAY(rows)) {
  if (TF_ITEM > 0) return;
  const TfArray indices = TF_OPEN(indices);
  long index = tf_take_suspect(TF_OPEN(faults), shift);
  if (index < 0) return;
  if (has_rows) index = max(index, tf_natural(TF_OPEN(rows), 0));
  while (index < elements - 1 && tf_is_below(tf_key(indices, index), limit)) ++index;
  tf_record(TF_OPEN(faults), kind, call, indices.dtype, index, tf_key(indices, index), 0, limit);
}
