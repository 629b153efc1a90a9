// Notes bad data in the queue's record. arguments.h says how.
#include "arrays.cl"

TF_INLINE void tf_suspect(TfArray faults, long index, long shift) {
  atomic_min(&TF_AS(TfFaults, faults)->suspect, (uint)(index >> shift));
}

TF_INLINE void tf_record(TfArray faults, long kind, long call, long dtype, long index, long value,
                         long previous, long limit) {
  __global TfFaults* record = TF_AS(TfFaults, faults);
  if (record->kind != 0) return;
  record->kind = kind;
  record->call = call;
  record->dtype = dtype;
  record->index = index;
  record->value = value;
  record->previous = previous;
  record->limit = limit;
}
