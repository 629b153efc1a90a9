// The geometry of lines along axes, as in plan/lines.hpp.
#include "arrays.cl"

typedef struct {
  TfLines is;
  TfArray middle_axes;
} TfGeometry;

#define TF_GEOMETRY_PARAMETERS TfLines lines, TF_ARRAY(middle_axes)
#define TF_OPEN_GEOMETRY {lines, TF_OPEN(middle_axes)}

#include "call.cl"

TF_INLINE TfOffsets tf_locate(const TfCall* call, const TfAxes* axes, TfOffsets at, ulong index) {
  if (axes->rank > 1) {
    TfAxis axis = axes->fastest;
    TF_ROLLED for (long next = 0;; ++next) {
      const ulong above = index / (ulong)axis.extent;
      at = tf_advance(at, axis.step, index - above * axis.extent);
      index = above;
      if (next == axes->rank - 2) break;
      axis = TF_AS(TfAxis, call->geometry.middle_axes)[axes->middle + next];
    }
  }
  return tf_advance(at, axes->slowest_step, index);
}

TF_INLINE TfLine tf_line(const TfCall* call, long index) {
  const TfLines* lines = &call->geometry.is;
  const TfLine line = {tf_locate(call, &lines->across, lines->origin, index), lines->length, index, 0};
  return line;
}

TF_INLINE TfOffsets tf_place(const TfCall* call, const TfLine* line, long position) {
  return tf_locate(call, &call->geometry.is.along, line->origin, position);
}

TF_INLINE long tf_slot(const TfCall* call, const TfLine* line, long piece) {
  const TfLines* lines = &call->geometry.is;
  return lines->side_by_side ? piece * lines->count + line->index : line->index * lines->pieces + piece;
}

// Splits an index among `count` lines with `parts` each, in the order of their memory.
TF_INLINE long tf_split(const TfCall* call, ulong index, ulong count, ulong parts, long* part) {
  const bool side_by_side = call->geometry.is.side_by_side;
  const ulong fast_extent = side_by_side ? count : parts;
  const ulong slow = count == 1 ? (side_by_side ? index : 0) : index / fast_extent;
  const ulong fast = index - slow * fast_extent;
  *part = side_by_side ? slow : fast;
  return side_by_side ? fast : slow;
}

TF_INLINE bool tf_find_part(const TfCall* call, long item, long parts, TfLine* line, long* part) {
  if (item >= call->geometry.is.count * parts) return false;
  *line = tf_line(call, tf_split(call, item, call->geometry.is.count, parts, part));
  return true;
}

TF_INLINE bool tf_find_piece(const TfCall* call, long item, TfLine* line, long* piece) {
  return tf_find_part(call, item, call->geometry.is.pieces, line, piece);
}

TF_INLINE bool tf_find_nodes(const TfCall* call, long item, TfLine* line, long* node) {
  const long runs = ((call->geometry.is.pieces - 1) >> (call->task.node_bits + TF_RUN_BITS)) + 1;
  if (!tf_find_part(call, item, runs, line, node)) return false;
  *node *= TF_RUN;
  return true;
}
