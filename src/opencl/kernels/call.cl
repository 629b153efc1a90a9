// A call as the kernels see it. A program is one geometry, one operator, one source and then the kernels.
//
// A geometry (lines.cl, segments.cl) has TfGeometry, made from TF_GEOMETRY_PARAMETERS by TF_OPEN_GEOMETRY,
// and
//   tf_find_piece(call, item, &line, &piece)    the piece of a line that a work-item takes, if any
//   tf_find_nodes(call, item, &line, &node)     the first of the nodes that it joins, if any
//   tf_place(call, line, position)              where an element lies
//   tf_slot(call, line, piece)                  where a piece's total lies
// An operator (operators/) has TfAccumulator, and
//   tf_enter(call, value, position)             as in core/operators.hpp
//   tf_combine(earlier, later)
//   tf_write(call, at, total, length)           finishes and stores the total of so many elements
//   TF_KEEP(call, at, total)                    stores it unfinished, if detail::Kept has another layout
// A source (source.cl, unless the operator is its own) has
//   tf_fetch(call, place, position)             an element, as an accumulator
//   tf_start(call)                              the total of no elements
#include "arrays.cl"

typedef struct {
  TfTask task;
  TfArray in;
  TfArray in2;
  TfArray out;
  TfArray per_line;
  TfArray totals;
  TfGeometry geometry;
} TfCall;

typedef struct {
  TfOffsets origin;
  long length;
  long index;  // of a line or a feature
  long first;  // a segment's first element
} TfLine;

#define TF_PARAMETERS                                                                            \
  long first_group, TfTask task, TF_ARRAY(in), TF_ARRAY(in2), TF_ARRAY(out), TF_ARRAY(per_line), \
      TF_ARRAY(totals), TF_GEOMETRY_PARAMETERS

// One program serves all small calls, whatever their types and options, and keeps its loops rolled so that it
// compiles quickly. A large call gets its own, where TF_SPECIALISE overwrites those arguments with constants.
#define TF_ROLLED _Pragma("unroll 1")
#if TF_SPECIALISED
#define TF_UNROLL _Pragma("unroll")
#else
#define TF_UNROLL TF_ROLLED
#endif

#define TF_BEGIN(call)                                                                                      \
  TfCall arguments = {                                                                                      \
      task, TF_OPEN(in), TF_OPEN(in2), TF_OPEN(out), TF_OPEN(per_line), TF_OPEN(totals), TF_OPEN_GEOMETRY}; \
  TF_SPECIALISE(arguments);                                                                                 \
  const TfCall* const call = &arguments
