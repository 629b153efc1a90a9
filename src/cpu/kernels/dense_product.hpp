// A dense float or double matrix times a vector, with no copy of the products.
//
// A line's tree is also the tree of the totals of its aligned blocks. So these kernels are a source whose
// elements are those totals, and the usual walk and threads do the rest. In either layout each lane follows a
// line.
#pragma once

#include "treefold/cpu/run_lines.hpp"
#include "treefold/cpu/vectors.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

template <class T>
class DenseProduct {
 public:
  static bool suits(const Lines& lines) {
    const Offsets across = lines.across[0].step;
    const Offsets along = lines.along[0].step;
    return lines.across.size() == 1 && lines.along.size() == 1 && lines.length > 0 &&
           lines.count >= Tuning{}.fewest_lines_in_row && across.in2 == 0 &&
           (across.in == 1 || (along.in == 1 && along.in2 == 1));
  }

  DenseProduct(const T* matrix, const T* x, const Lines& lines)
      : matrix_(matrix),
        x_(x),
        lines_(lines),
        pitch_(lines.across[0].step.in),
        along_(lines.along[0].step),
        block_(pitch_ == 1 ? columns_per_block : entries_per_block),
        prefetches_(needs_prefetching()) {}

  template <class Sink>
  void multiply(const Sink& sink, const Outside<T>& outside, int threads) const {
    Lines blocks = lines_;
    blocks.length = divide_up(lines_.length, block_);
    blocks.along[0] = {blocks.length, along_ * block_};
    blocks.along[0].step.per_line = block_;
    // Always rows, and with work counted in blocks.
    Tuning tuning;
    tuning.elements_per_thread = divide_up(tuning.elements_per_thread, std::min(block_, lines_.length));
    tuning.shortest_reduced_run = tuning.shortest_gathered_run = INT64_MAX;
    tuning.most_rows_in_tile = rows_per_reduced_step;  // so that a tile's part of x stays in the cache
    tuning.piece_length_per_byte = divide_up(tuning.piece_length_per_byte, block_);
    if (pitch_ != 1) tuning.narrowest_row_bytes = cache_line_bytes;
    const ErasedSource source = {nullptr, this, [](const void* self, const Patch& patch, void* totals) {
                                   static_cast<const DenseProduct*>(self)->add_up(patch,
                                                                                  static_cast<T*>(totals));
                                 }};
    reduce_lines(Task<Sum<T>, ErasedSource, Sink>{{}, source, sink, outside}, blocks, threads, tuning);
  }

 private:
  using Adder = Vectors<Sum<T>>;
  using Pack = typename Adder::Pack;
  static constexpr int lanes = Adder::lanes;
  static constexpr int sweep = columns_per_block / 2;

  // Reading several places in one page side by side defeats the processor's own prefetching. The kernels then
  // ask for memory in address order, as fast as they use it.
  [[nodiscard]] bool needs_prefetching() const {
    constexpr std::int64_t size = sizeof(T);
    const std::int64_t step = pitch_ == 1 ? along_.in : pitch_;
    return step == (pitch_ == 1 ? lines_.count : lines_.length) && step <= page_bytes / size / 4 &&
           lines_.count * lines_.length >= cached_matrix_bytes / size;
  }

  // `per_line` is the position in the line.
  void add_up(const Patch& patch, T* totals) const {
    const bool one_line = patch.inner.step.per_line != 0;
    const Axis blocks = one_line ? patch.inner : patch.outer;
    const std::int64_t width = one_line ? 1 : patch.inner.extent;
    const std::int64_t lines_at_once = pitch_ == 1 ? width : lanes;
    for (std::int64_t line = 0; line < width; line += lines_at_once) {
      for (std::int64_t block = 0; block < blocks.extent; ++block) {
        const Offsets place = patch.place + blocks.step * block;
        const T* const entries = matrix_ + place.in + line * pitch_;
        const auto length = static_cast<int>(std::min(block_, lines_.length - place.per_line));
        T* const to = totals + block * width + line;
        if (pitch_ != 1) {
          add_rows(entries, x_ + place.in2, length, std::min(lines_at_once, width - line), to);
        } else {
          add_columns(entries, x_ + place.in2, length, width, to);
        }
      }
    }
  }

  // In two sweeps, since only half of the factors fit the registers.
  void add_columns(const T* entries, const T* x, int length, std::int64_t width, T* totals) const {
    constexpr KnownStep<sweep> full;
    if (length < sweep) return sweep_columns<false>(entries, x, length, width, totals);
    sweep_columns<false>(entries, x, full, width, totals);
    if (length == sweep) return;
    entries += sweep * along_.in;
    x += sweep * along_.in2;
    if (length < 2 * sweep) return sweep_columns<true>(entries, x, length - sweep, width, totals);
    sweep_columns<true>(entries, x, full, width, totals);
  }

  template <bool onto_totals, class Length>
  TREEFOLD_HOST_INLINE void sweep_columns(const T* entries, const T* x, Length length, std::int64_t width,
                                          T* totals) const {
    const std::int64_t step = along_.in;
    const bool prefetches = prefetches_;
    T factors[sweep] = {};
    for (int k = 0; k < length; ++k) factors[k] = x[k * along_.in2];
    for_each_pack(Sum<T>{}, width, [=]<class Packing>(const Packing& packs, std::int64_t line) {
      if (prefetches) prefetch_after<sweep * Packing::lanes, product_prefetch_bytes>(entries + line * sweep);
      typename Packing::Pack run[sweep] = {};
      TREEFOLD_UNROLL
      for (int k = 0; k < sweep; ++k) {
        if (k < length) run[k] = packs.load(entries + k * step + line) * factors[k];
      }
      const auto total = reduce_run<sweep>(packs, run, static_cast<int>(length));
      packs.store(onto_totals ? packs.load(totals + line) + total : total, totals + line);
    });
  }

  // Gives the totals of a square of products, which has a row for each lane.
  struct Squares {
    const T* rows[lanes];
    const T* x;
    bool prefetches;

    TREEFOLD_HOST_INLINE Pack operator()(std::int64_t square) const {
      const Adder adder = {};
      if (prefetches) prefetch_after<lanes * lanes, product_prefetch_bytes>(rows[0] + square * lanes * lanes);
      const Pack factors = adder.load(x + square * lanes);
      T products[lanes * lanes];
      TREEFOLD_UNROLL
      for (int row = 0; row < lanes; ++row)
        adder.store(adder.load(rows[row] + square * lanes) * factors, products + row * lanes);
      return adder.template run_totals<lanes>(products);
    }

    // Of a square's first `count` columns, which are fewer than all.
    [[nodiscard]] TREEFOLD_HOST_INLINE Pack part(std::int64_t square, int count) const {
      Pack run[lanes] = {};
      for (int k = 0; k < count; ++k) {
        Pack column = {};
        TREEFOLD_UNROLL
        for (int row = 0; row < lanes; ++row) column[row] = rows[row][square * lanes + k];
        run[k] = column * x[square * lanes + k];
      }
      return reduce_run<lanes>(Adder{}, run, count);
    }
  };

  // Spare lanes repeat the last row.
  void add_rows(const T* entries, const T* x, int length, std::int64_t width, T* totals) const {
    const Adder adder = {};
    Squares squares = {{}, x, prefetches_};
    for (int row = 0; row < lanes; ++row)
      squares.rows[row] = entries + std::min<std::int64_t>(row, width - 1) * pitch_;

    constexpr int group = 4;
    const int whole = length / lanes;
    Pack blocks[deepest_totals];
    BlockStack<Adder, Pack> stack(adder, blocks);
    int done = 0;
    for (; done + group <= whole; done += group) {
      Pack run[group];
      TREEFOLD_UNROLL
      for (int k = 0; k < group; ++k) run[k] = squares(done + k);
      stack.push(reduce_run<group>(adder, run), done / group);
    }
    for (; done < whole; ++done) stack.push(squares(done), done);
    const int left = length % lanes;
    const Pack total = left == 0 ? stack.fold() : stack.fold(squares.part(whole, left));
    if (width == lanes) return adder.store(total, totals);
    for (int row = 0; row < width; ++row) totals[row] = total[row];
  }

  const T* matrix_;
  const T* x_;
  const Lines& lines_;
  std::int64_t pitch_;  // from line to line
  Offsets along_;
  std::int64_t block_;
  bool prefetches_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
