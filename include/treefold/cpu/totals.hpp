// All that is kept of the part of a panel that has been walked: the totals of its largest aligned blocks.
#pragma once

#include "treefold/cpu/rows.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// One for each bit of a position, and the initial value.
inline constexpr int deepest_totals = 66;

// How many earlier blocks merge with one of `size` at `position`, which is a multiple of that power of two.
TREEFOLD_HOST_INLINE int blocks_completed(std::int64_t position, std::int64_t size) {
  return std::countr_one(static_cast<std::uint64_t>(position) >>
                         std::countr_zero(static_cast<std::uint64_t>(size)));
}

// As `Totals`, but for one pack, and small enough to inline into a kernel. `blocks` has room for
// `deepest_totals`.
template <class Combine, class Pack>
class BlockStack {
 public:
  TREEFOLD_HOST_INLINE BlockStack(const Combine& combine, Pack* blocks)
      : combine_(combine), blocks_(blocks) {}

  // For the line's index-th block of some power-of-two size.
  TREEFOLD_HOST_INLINE void push(Pack total, std::int64_t index) {
    for (; (index & 1) != 0; index >>= 1) total = combine_(blocks_[--depth_], total);
    blocks_[depth_++] = total;
  }

  // The total of the line, given that of whatever follows the blocks.
  TREEFOLD_HOST_INLINE Pack fold(Pack last) {
    while (depth_ > 0) last = combine_(blocks_[--depth_], last);
    return last;
  }

  // Likewise if nothing does. There must be a block.
  TREEFOLD_HOST_INLINE Pack fold() { return fold(blocks_[--depth_]); }

 private:
  Combine combine_;
  Pack* blocks_;
  int depth_ = 0;
};

// A stack of rows, largest block first, with a column for each line. Blocks of equal size merge, as the
// digits of a binary counter carry. For an associative operator everything merges, into a single row.
template <class Operator>
class Totals {
 public:
  using Accumulator = typename Operator::Accumulator;

  // Room for lines of `length`, on top of `outside` rows from `push_outside`.
  Totals(const Operator& op, std::int64_t widest, std::int64_t length, int outside)
      : op_(op), storage_(widest * most_rows(length, outside)), rows_{storage_.data(), widest} {}

  void clear(std::int64_t width) {
    width_ = width;
    depth_ = 0;
    covered_ = 0;
  }

  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] Rows<const Accumulator> rows() const { return rows_.as_const(); }

  // The row to fill before a push.
  Accumulator* next() { return rows_[depth_]; }

  // For a block of `size` positions, a power of two no larger than the one before. The last block may fall
  // short of its size.
  void push(std::int64_t size) {
    add_row(blocks_completed(covered_, size));
    covered_ += size;
  }

  // For what precedes the first block and never merges with one: the initial value, and earlier pieces.
  void push_outside() { add_row(0); }

  // The single row of an associative operator, for a scan to update. If there was none, it is unset.
  Accumulator* carries() {
    depth_ = 1;
    return rows_[0];
  }

  // Merges everything, of which there must be something, into one row.
  const Accumulator* fold() {
    merge(depth_ - 1);
    return rows_[0];
  }

 private:
  static std::int64_t most_rows(std::int64_t length, int outside) {
    return Operator::associative
               ? 2
               : outside + 1 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length)));
  }

  void add_row(int merges) {
    ++depth_;
    merge(Operator::associative ? depth_ - 1 : merges);
  }

  void merge(int times) {
    for (; times > 0; --times, --depth_)
      combine_rows(op_, rows_[depth_ - 2], rows_[depth_ - 1], rows_[depth_ - 2], width_);
  }

  const Operator& op_;
  Scratch<Accumulator> storage_;
  Rows<Accumulator> rows_;
  std::int64_t width_ = 0;
  int depth_ = 0;
  std::int64_t covered_ = 0;
};

// A row for each piece of each panel, as a Fenwick tree: once merged, a piece's row holds the total of the
// largest aligned block of pieces that ends with it. Items number the pieces, panel after panel.
template <class Operator>
class PieceTotals {
 public:
  using Accumulator = typename Operator::Accumulator;

  PieceTotals(const Operator& op, const Plan& plan)
      : op_(op),
        pieces_(plan.pieces),
        storage_(plan.panels * plan.pieces * plan.width),
        rows_{storage_.data(), plan.width} {}

  void set(std::int64_t item, const Accumulator* row, std::int64_t width) {
    std::copy_n(row, width, rows_[item]);
  }

  // The panel's earlier pieces must be merged already.
  void merge(std::int64_t item, std::int64_t width) {
    for (std::int64_t size = 1; (item % pieces_ & size) != 0; size *= 2)
      combine_rows(op_, rows_[item - size], rows_[item], rows_[item], width);
  }

  // Pushes the blocks that make up a panel's first `count` pieces, one for each set bit.
  void push_onto(Totals<Operator>& totals, std::int64_t panel, std::int64_t count, std::int64_t width) const {
    for (std::int64_t covered = 0; covered < count;) {
      covered += static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(count - covered)));
      std::copy_n(rows_[panel * pieces_ + covered - 1], width, totals.next());
      totals.push_outside();
    }
  }

 private:
  const Operator& op_;
  std::int64_t pieces_;
  Scratch<Accumulator> storage_;
  Rows<Accumulator> rows_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
