// A stable radix sort of elements by group, lowest digit first. In each pass a work-item counts the digits of
// its share, the host queues a scan of the counts, and the work-item then moves its share in order. The host
// defines TfIndex, which holds any group or index, and TF_DIGITS.
#include "faults.cl"

// Gives each element its group, or `groups` if it has none, and what is to be sorted along with it.
__kernel void tf_label(long first_group, TF_ARRAY(keys), long elements, long groups, long is_fault,
                       long shift, TF_ARRAY(faults), long has_rows, long rows_are_trusted, TF_ARRAY(rows),
                       long row_count, long has_carried, TF_ARRAY(carried), TF_ARRAY(labels),
                       TF_ARRAY(cargo)) {
  const long index = TF_ITEM;
  if (index >= elements) return;
  const TfArray rows = TF_OPEN(rows);
  bool counts = true;
  if (has_rows) {
    counts = (rows_are_trusted || !TF_AS(TfFaults, TF_OPEN(faults))->offsets_are_bad) &&
             index >= tf_natural(rows, 0) && index < tf_natural(rows, row_count);
  }
  const long key = counts ? tf_key(TF_OPEN(keys), index) : -1;
  if (counts && is_fault && !tf_is_below(key, groups)) tf_suspect(TF_OPEN(faults), index, shift);
  TF_AS(TfIndex, TF_OPEN(labels))[index] = tf_is_below(key, groups) ? key : groups;
  TF_AS(TfIndex, TF_OPEN(cargo))[index] = has_carried ? TF_AS(uint, TF_OPEN(carried))[index] : index;
}

__kernel void tf_count_digits(long first_group, TF_ARRAY(labels), long elements, long share, long shares,
                              long low_bit, TF_ARRAY(counts)) {
  if (TF_ITEM >= shares) return;
  const __global TfIndex* labels = TF_AS(TfIndex, TF_OPEN(labels));
  uint counted[TF_DIGITS] = {0};
  const long end = min(elements, (TF_ITEM + 1) * share);
  for (long index = TF_ITEM * share; index < end; ++index) ++counted[(labels[index] >> low_bit) % TF_DIGITS];
  for (int digit = 0; digit < TF_DIGITS; ++digit)
    TF_AS(TfIndex, TF_OPEN(counts))[digit * shares + TF_ITEM] = counted[digit];
}

__kernel void tf_move_by_digit(long first_group, TF_ARRAY(labels), long elements, long share, long shares,
                               long low_bit, TF_ARRAY(starts), TF_ARRAY(cargo), TF_ARRAY(moved_labels),
                               TF_ARRAY(moved_cargo)) {
  if (TF_ITEM >= shares) return;
  TfIndex next[TF_DIGITS];
  for (int digit = 0; digit < TF_DIGITS; ++digit)
    next[digit] = TF_AS(TfIndex, TF_OPEN(starts))[digit * shares + TF_ITEM];
  const long end = min(elements, (TF_ITEM + 1) * share);
  for (long index = TF_ITEM * share; index < end; ++index) {
    const TfIndex label = TF_AS(TfIndex, TF_OPEN(labels))[index];
    const TfIndex cargo = TF_AS(TfIndex, TF_OPEN(cargo))[index];
    const TfIndex to = next[(label >> low_bit) % TF_DIGITS]++;
    TF_AS(TfIndex, TF_OPEN(moved_labels))[to] = label;
    TF_AS(TfIndex, TF_OPEN(moved_cargo))[to] = cargo;
  }
}

__kernel void tf_find_groups(long first_group, TF_ARRAY(labels), long elements, long groups,
                             TF_ARRAY(offsets)) {
  if (TF_ITEM <= groups)
    TF_AS(TfIndex, TF_OPEN(offsets))[TF_ITEM] = tf_count_up_to(TF_OPEN(labels), elements, TF_ITEM - 1);
}

__kernel void tf_find_rows(long first_group, TF_ARRAY(labels), long elements, long groups, TF_ARRAY(order),
                           TF_ARRAY(rows), long row_count, TF_ARRAY(sorted_rows)) {
  if (TF_ITEM >= elements || TF_AS(TfIndex, TF_OPEN(labels))[TF_ITEM] == groups) return;
  const long element = TF_AS(TfIndex, TF_OPEN(order))[TF_ITEM];
  TF_AS(TfIndex, TF_OPEN(sorted_rows))[TF_ITEM] = tf_count_up_to(TF_OPEN(rows), row_count, element) - 1;
}
