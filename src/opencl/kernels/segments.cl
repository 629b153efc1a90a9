// The geometry of segments, as in plan/segments.hpp. The host knows no length, so it launches a work-item for
// each segment's first piece, and one for each piece-sized window of the values. At most one other piece
// starts in a window, and it belongs to the segment that holds the window's first element.
#include "faults.cl"

typedef struct {
  TfSegments is;
  TfArray offsets;
  TfArray order;
  TfArray columns;
  TfArray count;
  TfArray faults;
} TfGeometry;

#define TF_GEOMETRY_PARAMETERS                                                                 \
  TfSegments segments, TF_ARRAY(offsets), TF_ARRAY(order), TF_ARRAY(columns), TF_ARRAY(count), \
      TF_ARRAY(faults)
#define TF_OPEN_GEOMETRY \
  {segments, TF_OPEN(offsets), TF_OPEN(order), TF_OPEN(columns), TF_OPEN(count), TF_OPEN(faults)}

#include "call.cl"

// None, if the offsets are bad.
TF_INLINE long tf_segment_count(const TfGeometry* geometry) {
  if (!geometry->is.trusted && TF_AS(TfFaults, geometry->faults)->offsets_are_bad) return 0;
  if (!geometry->is.has_count_array) return geometry->is.count;
  return min(geometry->is.count, *TF_AS(long, geometry->count));
}

// The segment that holds an element, or else -1 or the count.
TF_INLINE long tf_segment_of(const TfGeometry* geometry, long element) {
  const long count = tf_segment_count(geometry);
  return count == 0 ? -1 : tf_count_up_to(geometry->offsets, count + 1, element) - 1;
}

TF_INLINE bool tf_open_segment(const TfGeometry* geometry, long segment, long feature, TfLine* line) {
  if (!tf_is_below(segment, tf_segment_count(geometry))) return false;
  const TfSegments* segments = &geometry->is;
  line->origin =
      tf_advance(tf_advance(segments->origin, segments->next, segment), segments->features.step, feature);
  line->first = tf_natural(geometry->offsets, segment);
  line->length = tf_natural(geometry->offsets, segment + 1) - line->first;
  line->index = feature;
  return true;
}

TF_INLINE bool tf_find_piece(const TfCall* call, long item, TfLine* line, long* piece) {
  const TfGeometry* geometry = &call->geometry;
  const long bits = call->task.piece_bits;
  const long index = (ulong)item / (ulong)geometry->is.features.extent;
  const long window = index - geometry->is.count;
  const long segment = window < 0 ? index : tf_segment_of(geometry, window << bits);
  if (!tf_open_segment(geometry, segment, item - index * geometry->is.features.extent, line)) return false;
  *piece = window < 0 ? 0 : window - (line->first >> bits);
  return window < 0 || (*piece > 0 && *piece << bits < line->length);
}

// Each whole node holds the first element of one node-sized window, whose work-item stands for it.
TF_INLINE bool tf_find_nodes(const TfCall* call, long item, TfLine* line, long* node) {
  const TfGeometry* geometry = &call->geometry;
  const long bits = call->task.piece_bits + call->task.node_bits;
  const long window = (ulong)item / (ulong)geometry->is.features.extent;
  if (window > geometry->is.elements >> bits) return false;
  const long segment = tf_segment_of(geometry, window << bits);
  if (!tf_open_segment(geometry, segment, item - window * geometry->is.features.extent, line)) return false;
  *node = ((window << bits) - line->first) >> bits;
  return *node % TF_RUN == 0;
}

// Only segments of several pieces have totals, so a window needs room for one first piece and one other.
TF_INLINE long tf_slot(const TfCall* call, const TfLine* line, long piece) {
  const long window = (line->first >> call->task.piece_bits) + piece;
  return (2 * window + (piece == 0 ? 1 : 0)) * call->geometry.is.features.extent + line->index;
}

TF_INLINE TfOffsets tf_place(const TfCall* call, const TfLine* line, long position) {
  const TfGeometry* geometry = &call->geometry;
  const long element = line->first + (geometry->is.reversed ? line->length - 1 - position : position);
  TfOffsets at = line->origin;
  at.in += geometry->is.along.in * (geometry->is.has_order ? tf_natural(geometry->order, element) : element);
  at.out += geometry->is.along.out * element;
  if (geometry->is.has_columns) {
    const long column = tf_key(geometry->columns, element);
    if (tf_is_below(column, geometry->is.column_count)) {
      at.in2 += geometry->is.along.in2 * column;
    } else {
      tf_suspect(geometry->faults, element, geometry->is.suspect_shift);
    }
  }
  return at;
}
