// Kernels in which a work-group takes a piece of each of a few lines. Its work-items carry the pieces to
// local memory in the order of the array's, and then each takes a run. One spare accumulator after each run
// keeps them out of each other's banks, and is the run's node in the work-group's tree.
#include "run.cl"

#define TF_DETAIL_ONLY_THE_TREE
#include "collectives.cl"
TF_DETAIL_DEFINE_JOIN(tf_join_lanes, TfAccumulator, tf_combine)

#define TF_PITCH (TF_RUN + 1)

// A work-item's place.
typedef struct {
  TfLine line;
  long index;  // of its line, which may be past the last
  long piece;
  int length;  // of the piece, or 0 past the last line
  int lanes;
  int lane;
  int member;  // of its team of rows
  __local TfAccumulator* row;
} TfSeat;

TF_INLINE TfSeat tf_take_seat(const TfCall* call, long group, __local TfAccumulator* memory) {
  const TfLines* lines = &call->geometry.is;
  const uint id = get_local_id(0);
  const uint rows = (uint)lines->rows;
  TfSeat seat;
  seat.lanes = (int)lines->lanes;
  const uint fast_extent = lines->side_by_side ? rows : seat.lanes;
  const uint slow = rows == 1 && !lines->side_by_side ? 0 : id / fast_extent;
  const uint fast = id - mul24(slow, fast_extent);  // Oclgrind cannot run what LLVM makes of a remainder here
  seat.lane = lines->side_by_side ? slow : fast;
  const uint row = lines->side_by_side ? fast : slow;
  const long index = tf_split(call, group, lines->bands, lines->pieces, &seat.piece) * rows + row;
  seat.member = row & ((uint)lines->team - 1);
  seat.index = index;
  seat.line = tf_line(call, min(index, lines->count - 1));
  const long left = index < lines->count ? lines->length - seat.piece * seat.lanes * TF_RUN : 0;
  seat.length = tf_clamped(left, seat.lanes * TF_RUN);
  seat.row = memory + row * (int)lines->row_pitch;
  return seat;
}

// One of the TF_RUN elements that a work-item carries.
typedef struct {
  bool real;
  long position;
  TfOffsets place;
  __local TfAccumulator* staged;
} TfCargo;

// The lanes of a team of rows take each row in turn, so that they reach more neighbouring elements at once.
TF_INLINE TfCargo tf_cargo(const TfCall* call, const TfSeat* seat, int k) {
  const TfLines* lines = &call->geometry.is;
  const uint team = (uint)lines->team;
  const uint carrier = seat->member * seat->lanes + seat->lane;
  const uint skipped = (k * team & (TF_RUN - 1)) * seat->lanes;
  const int rows_on = (int)(k * team / TF_RUN) - seat->member;
  const TfLine line = team == 1 ? seat->line : tf_line(call, seat->index + rows_on);
  // For a power of two, the spares before the element can be counted apart, and half of them are a constant.
  const uint spares =
      popcount(seat->lanes) == 1 ? carrier / TF_RUN + skipped / TF_RUN : (carrier + skipped) / TF_RUN;
  TfCargo cargo;
  cargo.real = team == 1 ? carrier + skipped < seat->length
                         : carrier + skipped < (uint)lines->length && seat->index + rows_on < lines->count;
  cargo.position = seat->piece * seat->lanes * TF_RUN + carrier + skipped;
  cargo.place = tf_place(call, &line, cargo.position);
  cargo.staged = seat->row + rows_on * (int)lines->row_pitch + carrier + skipped + spares;
  return cargo;
}

TF_INLINE __local TfAccumulator* tf_node(const TfSeat* seat, int lane) {
  return seat->row + lane * TF_PITCH + TF_RUN;
}

// A whole piece is compiled apart, with no conditions to hold its loads back.
TF_INLINE bool tf_is_whole(const TfCall* call, const TfSeat* seat) {
  const TfLines* lines = &call->geometry.is;
  return TF_SPECIALISED && seat->length == seat->lanes * TF_RUN &&
         (lines->team == 1 || seat->index - seat->member + lines->team <= lines->count);
}

TF_INLINE void tf_stage_items(const TfCall* call, const TfSeat* seat, bool whole) {
  TfAccumulator items[TF_RUN];
  TF_UNROLL for (int k = 0; k < TF_RUN; ++k) {
    const TfCargo cargo = tf_cargo(call, seat, k);
    items[k] = whole || cargo.real ? tf_fetch(call, cargo.place, cargo.position) : tf_start(call);
  }
  TF_UNROLL for (int k = 0; k < TF_RUN; ++k) * tf_cargo(call, seat, k).staged = items[k];
}

TF_INLINE void tf_load_tile(const TfCall* call, const TfSeat* seat, TfRun* run) {
  if (tf_is_whole(call, seat)) {
    tf_stage_items(call, seat, true);
  } else {
    tf_stage_items(call, seat, false);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  run->valid = clamp(seat->length - seat->lane * TF_RUN, 0, TF_RUN);
  TF_UNROLL for (int i = 0; i < TF_RUN; ++i) run->item[i] = seat->row[seat->lane * TF_PITCH + i];
}

TF_INLINE void tf_join_tile(const TfSeat* seat, TfAccumulator total) {
  *tf_node(seat, seat->lane) = total;
  tf_join_lanes(tf_node(seat, 0), TF_PITCH, seat->lane, (seat->length + TF_RUN - 1) / TF_RUN, seat->lanes);
}

__kernel void tf_reduce_tiles(TF_PARAMETERS, __local TfAccumulator* memory) {
  TF_BEGIN(call);
  const TfSeat seat = tf_take_seat(call, TF_GROUP, memory);
  TfRun run;
  tf_load_tile(call, &seat, &run);
  tf_join_run(&run);
  tf_join_tile(&seat, run.item[0]);
  if (seat.lane == 0 && seat.length > 0) tf_end_piece(call, &seat.line, seat.piece, *tf_node(&seat, 0));
}

#if TF_HAS_SCAN

// The blocks before the piece, smallest first. They are fetched side by side, to save waiting for each in
// turn.
TF_INLINE __local TfAccumulator* tf_fetch_blocks(const TfCall* call, const TfSeat* seat) {
  __local TfAccumulator* blocks = seat->row + seat->lanes * TF_PITCH;
  TF_ROLLED for (int block = seat->lane; block < (int)popcount(seat->piece); block += seat->lanes) {
    long k = seat->piece;
    TF_ROLLED for (int cleared = 0; cleared < block; ++cleared) k &= k - 1;
    blocks[block] = *tf_total(call, &seat->line, k);
  }
  return blocks;
}

TF_INLINE void tf_write_items(const TfCall* call, const TfSeat* seat, bool whole) {
  TF_UNROLL for (int k = 0; k < TF_RUN; ++k) {
    const TfCargo cargo = tf_cargo(call, seat, k);
    if (whole || cargo.real) tf_write(call, cargo.place.out, *cargo.staged, 0);
  }
}

__kernel void tf_scan_tiles(TF_PARAMETERS, __local TfAccumulator* memory) {
  TF_BEGIN(call);
  // From the end, since that is what the pass before has left in the cache.
  const long groups = call->geometry.is.bands * call->geometry.is.pieces;
  const TfSeat seat = tf_take_seat(call, groups - 1 - TF_GROUP, memory);
  TfRun run;
  tf_load_tile(call, &seat, &run);
  const __local TfAccumulator* blocks = tf_fetch_blocks(call, &seat);
  tf_join_tile(&seat, tf_scan_run(call, &run));
  if (run.valid > 0) {
    TF_ROLLED for (int k = seat.lane; k > 0; k &= k - 1) tf_prepend(call, &run, *tf_node(&seat, k));
    TF_ROLLED for (int k = 0; k < (int)popcount(seat.piece); ++k) tf_prepend(call, &run, blocks[k]);
    tf_end_scan(call, &seat.line, &run);
    TF_UNROLL for (int i = 0; i < TF_RUN; ++i) seat.row[seat.lane * TF_PITCH + i] = run.item[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (tf_is_whole(call, &seat)) {
    tf_write_items(call, &seat, true);
  } else {
    tf_write_items(call, &seat, false);
  }
}

#endif
