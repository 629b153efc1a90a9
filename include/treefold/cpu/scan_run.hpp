// Scans a contiguous run of one line.
#pragma once

#include "treefold/cpu/packs.hpp"
#include "treefold/cpu/reduce_run.hpp"
#include "treefold/cpu/totals.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// As `scan_run`, where each pack holds neighbours in the line.
template <int count, class Packing>
TREEFOLD_HOST_INLINE void scan_packs(const Packing& packs, typename Packing::Pack* run) {
  if constexpr (count == 1) {
    run[0] = packs.prefixes(run[0]);
  } else {
    scan_packs<count / 2>(packs, run);
    scan_packs<count / 2>(packs, run + count / 2);
    prepend<count / 2>(packs, packs.spread_last(run[count / 2 - 1]), run + count / 2);
  }
}

// Works through a run in groups that fit the registers: large ones, then ever narrower packs, then single
// elements.
template <class Operator>
class TreeScan {
 public:
  using Value = typename Operator::Value;
  using Accumulator = typename Operator::Accumulator;
  using Output = typename Operator::Output;

  // `blocks` has room for `deepest_totals`.
  TREEFOLD_HOST_INLINE TreeScan(const Operator& op, const Earlier<Accumulator>& earlier, Accumulator* blocks)
      : op_(op),
        start_(earlier.start),
        position_(earlier.position),
        exclusive_(earlier.kind == ScanKind::exclusive),
        blocks_(blocks),
        depth_(earlier.depth) {
    for (int block = 0; block < depth_; ++block) blocks_[block] = *earlier.totals[block];
  }

  TREEFOLD_HOST_INLINE Accumulator scan(const Value* values, Output* results, std::int64_t count,
                                        Stores stores) {
    using Widest = Packs<Operator, scanned_vector_bytes>;
    // A cache line that is also read, or partly written the usual way, is in the cache anyway.
    if (Widest::lanes == 1 || count % (packs_per_scanned_run * Widest::lanes) != 0 ||
        reinterpret_cast<std::uintptr_t>(results) % 16 != 0 || static_cast<const void*>(values) == results)
      stores = Stores::cached;
    scan_groups<packs_per_scanned_run>(Widest{op_}, values, results, count, stores);
    scan_rest<scanned_vector_bytes>(values, results, count);
    return blocks_[depth_ - 1];
  }

 private:
  template <int bytes>
  TREEFOLD_HOST_INLINE void scan_rest(const Value* values, Output* results, std::int64_t count) {
    scan_groups<1>(Packs<Operator, bytes>{op_}, values, results, count);
    if constexpr (fills_vectors<Operator, bytes>) scan_rest<bytes / 2>(values, results, count);
  }

  template <int count, class Packing>
  TREEFOLD_HOST_INLINE void scan_groups(const Packing& packs, const Value* values, Output* results,
                                        std::int64_t end, Stores stores = Stores::cached) {
    constexpr int lanes = Packing::lanes;
    for (; done_ + count * lanes <= end; done_ += count * lanes) {
      prefetch_after<count * lanes>(values + done_);
      if (stores == Stores::cached) prefetch_after<count * lanes>(results + done_);
      typename Packing::Pack run[count];
      TREEFOLD_UNROLL
      for (int i = 0; i < count; ++i)
        run[i] = packs.enter(values + done_ + i * lanes, position_ + done_ + i * lanes);
      scan_packs<count>(packs, run);
      Accumulator total = packs.last(run[count - 1]);
      if (exclusive_) {
        TREEFOLD_UNROLL
        for (int i = count - 1; i > 0; --i) run[i] = packs.shift_in(run[i - 1], run[i]);
        run[0] = packs.shift_in(packs.spread(depth_ == 0 ? start_ : op_.neutral()), run[0]);
      }
      for (int block = depth_ - 1; block >= 0; --block)
        prepend<count>(packs, packs.spread(blocks_[block]), run);
      packs.template finish_run<count>(run, results + done_, stores);

      for (int merges = blocks_completed(done_, count * lanes); merges > 0; --merges)
        total = op_(blocks_[--depth_], total);
      blocks_[depth_++] = total;
    }
  }

  Operator op_;
  const Accumulator& start_;
  std::int64_t position_;
  bool exclusive_;
  Accumulator* blocks_;
  int depth_;
  std::int64_t done_ = 0;
};

// For an associative operator one carry does for all that came before. Calls `put(i, total)` with the scan of
// `element(i)`, and returns the new carry.
template <class Operator, class Accumulator, class Element, class Put>
TREEFOLD_HOST_INLINE Accumulator scan_in_a_loop(const Operator op, std::int64_t count,
                                                const Earlier<Accumulator>& earlier, const Element element,
                                                const Put put) {
  const bool exclusive = earlier.kind == ScanKind::exclusive;
  Accumulator carry = earlier.depth == 0 ? element(0) : *earlier.totals[0];
  if (earlier.depth == 0) put(0, exclusive ? earlier.start : carry);
  TREEFOLD_UNROLL_FOUR
  for (std::int64_t i = 1 - earlier.depth; i < count; ++i) {
    const Accumulator before = carry;
    carry = op(before, element(i));
    put(i, exclusive ? before : carry);
  }
  return carry;
}

// Scans at least one value, given scratch space for as many accumulators. `results` may be `values`. Returns
// an associative operator's new carry; otherwise, if `count` is a power of two, the run's own total.
template <class Operator, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator scan_values(const Operator op, const typename Operator::Value* values,
                                             typename Operator::Output* results, std::int64_t count,
                                             const Earlier<Accumulator>& earlier, Accumulator* scratch,
                                             [[maybe_unused]] Stores stores) {
  const std::int64_t position = earlier.position;
  if constexpr (!Operator::associative) {
    Accumulator blocks[deepest_totals];
    return TreeScan<Operator>(op, earlier, blocks).scan(values, results, count, stores);
  } else if constexpr (enters_apart<Operator>) {
    enter_values(op, values, position, count, scratch);
    const Accumulator carry = scan_in_a_loop(
        op, count, earlier, [=](std::int64_t i) { return scratch[i]; },
        [=](std::int64_t i, Accumulator total) { scratch[i] = total; });
    finish_row(op, scratch, results, count);
    return carry;
  } else {
    return scan_in_a_loop(
        op, count, earlier, [=](std::int64_t i) { return op.enter(values[i], position + i); },
        [=](std::int64_t i, const Accumulator& total) { results[i] = op.finish(total); });
  }
}

// Level by level, in loops that the compiler vectorises, as in `reduce_values`.
template <class T, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator scan_values(const LogSumExp<T> op, const T* values, T* results,
                                             std::int64_t count, const Earlier<Accumulator>& earlier,
                                             Accumulator* scratch, Stores /*stores*/) {
  const auto add_onto = [=](const Accumulator block, std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) scratch[i] = op(block, scratch[i]);
  };
  enter_values(op, values, earlier.position, count, scratch);
  constexpr int group = 4;
  const std::int64_t groups = count / group;
  for (std::int64_t i = 0; i < groups; ++i) scan_run<group>(op, scratch + i * group);
  for (std::int64_t half = 1; half < count; half *= 2) {
    for (std::int64_t middle = (half < group ? groups * group : 0) + half; middle < count; middle += 2 * half)
      add_onto(scratch[middle - 1], middle, std::min(middle + half, count));
  }
  const Accumulator total = scratch[count - 1];
  if (earlier.kind == ScanKind::exclusive) {
    std::copy_backward(scratch, scratch + count - 1, scratch + count);
    scratch[0] = earlier.depth == 0 ? earlier.start : op.neutral();
  }
  for (int block = earlier.depth - 1; block >= 0; --block) add_onto(*earlier.totals[block], 0, count);
  finish_row(op, scratch, results, count);
  return total;
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
