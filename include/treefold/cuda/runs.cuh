// One thread's work on a run in shared memory: reducing or scanning it, a part at a time in registers.
#pragma once

#include <cstdint>

#include "treefold/cuda/group_tree.cuh"
#include "treefold/cuda/packed_sum.cuh"
#include "treefold/cuda/results.cuh"
#include "treefold/cuda/warp_tree.cuh"

namespace treefold::detail::gpu {

struct Run {
  int count;  // of items; 0 or less if the run lies outside the array
  int slot;
  std::int64_t first;  // position
};

// Covers the first `span` items of a run, in parts of `part`.
template <class Types, int span = Types::run_items, int part = Types::part_items>
class RunWorker {
 public:
  using Operator = typename Types::Operator;
  using Accumulator = typename Types::Accumulator;

  TREEFOLD_DEVICE RunWorker(const Operator& op, const Run& run) : op_(op), run_(run) {}

  [[nodiscard]] TREEFOLD_DEVICE Accumulator reduce() const {
    if constexpr (Types::sums_packed) {
      PackedSum<typename Types::In::Element> sum;
      const auto vector_at = [&](int at) { return shared_at<uint4>(run_.slot + at * Types::item_bytes); };
      with_count<span>(run_.count, [&](int count) {
#pragma unroll
        for (int at = 0; at + chunk_items <= count; at += chunk_items) sum.add(vector_at(at));
        if (const int rest = count & (chunk_items - 1); rest != 0) sum.add(vector_at(count - rest), rest);
      });
      return widened(sum.total());
    } else if constexpr (Operator::associative && span > 2 * part) {
      Accumulator total = op_.neutral();
#pragma unroll 1
      for (int at = 0; at < run_.count; at += part) total = op_(total, reduce_from<part>(at));
      return total;
    } else {
      return reduce_from<span>(0);
    }
  }

  // Replaces each item with `finish` of its scanned accumulator. `opening` is as for `scan_values`, and
  // `earlier` as for `add_earlier`.
  template <class Earlier, class Finish>
  TREEFOLD_DEVICE void scan(ScanKind kind, const Accumulator& opening, const Earlier& earlier,
                            const Finish& finish) const {
    if constexpr (Operator::associative) {
      Accumulator carry = op_.neutral();
      earlier([&](const Accumulator& block) { carry = op_(block, carry); });
#pragma unroll 1
      for (int at = 0; at < run_.count; at += part) {
        const auto before = [&](const auto& add) { add(carry); };
        carry = op_(carry, scan_from<part>(at, kind, at == 0 ? opening : op_.neutral(), before, finish));
      }
    } else if constexpr (Costly<Operator> && span > chunk_items) {
      scan_by_chunks(kind, opening, earlier, finish);
    } else {
      scan_from<span>(0, kind, opening, earlier, finish);
    }
  }

  // For a run that `scan` has left as accumulators: adds on what comes before those, and finishes them.
  template <class Earlier>
  TREEFOLD_DEVICE void complete(const Earlier& earlier) const {
    if (run_.count >= span) return complete_in<part>(span, earlier);
    complete_in<chunk_items>(run_.count, earlier);
  }

 private:
  template <class, int, int>
  friend class RunWorker;
  static constexpr int chunk_items = Types::chunk_items;

  template <int items>
  [[nodiscard]] TREEFOLD_DEVICE Accumulator reduce_from(int at) const {
    if constexpr (items == part) {
      Accumulator values[part];
      read_part(at, values);
      return reduce_run<part>(op_, values);
    } else {
      const Accumulator left = reduce_from<items / 2>(at);
      return at + items / 2 < run_.count ? op_(left, reduce_from<items / 2>(at + items / 2)) : left;
    }
  }

  // Returns the total of the items.
  template <int items, class Earlier, class Finish>
  TREEFOLD_DEVICE Accumulator scan_from(int at, ScanKind kind, const Accumulator& opening,
                                        const Earlier& earlier, const Finish& finish) const {
    if constexpr (items == part) {
      Accumulator values[part];
      read_part(at, values);
      const Accumulator total = scan_values<part>(op_, values, kind, opening);
      earlier([&](const Accumulator& block) { prepend<part>(op_, block, values); });
      write_part(at, values, finish);
      return total;
    } else {
      const Accumulator left = scan_from<items / 2>(at, kind, opening, earlier, finish);
      if (at + items / 2 >= run_.count) return left;
      const auto before_right = [&](const auto& add) {
        add(left);
        earlier(add);
      };
      return op_(left, scan_from<items / 2>(at + items / 2, kind, op_.neutral(), before_right, finish));
    }
  }

  // In one loop, since unrolled it would outgrow the instruction cache and take three times as long.
  template <class Earlier, class Finish>
  TREEFOLD_DEVICE void scan_by_chunks(ScanKind kind, const Accumulator& opening, const Earlier& earlier,
                                      const Finish& finish) const {
    Accumulator levels[bits_below<span / chunk_items> + 1];
    const TileStack<Accumulator> chunks = {levels};
#pragma unroll 1
    for (int index = 0, at = 0; at < run_.count; ++index, at += chunk_items) {
      const Run chunk = {run_.count - at, run_.slot + at * Types::item_bytes, run_.first + at};
      const auto before = [&](const auto& add) {
        chunks.earlier(index, add);
        earlier(add);
      };
      chunks.push(op_, index,
                  RunWorker<Types, chunk_items, chunk_items>(op_, chunk)
                      .template scan_from<chunk_items>(0, kind, index == 0 ? opening : op_.neutral(), before,
                                                       finish));
    }
  }

  template <int items, class Earlier>
  TREEFOLD_DEVICE void complete_in(int count, const Earlier& earlier) const {
#pragma unroll 1
    for (int slot = run_.slot; count > 0; count -= items, slot += items * Types::item_bytes) {
      auto values = Chunk<Accumulator, items>::read(slot);
      add_earlier<items>(op_, values.item, earlier);
      Chunk<typename Types::Out::Item, items> results;
#pragma unroll
      for (int k = 0; k < items; ++k) results.item[k] = Types::result_of(op_, values.item[k]);
      results.write(slot);
    }
  }

  // Pads with the neutral element past the end of the line.
  TREEFOLD_DEVICE void read_part(int at, Accumulator* values) const {
    with_count<part>(run_.count - at, [&](int count) {
#pragma unroll
      for (int first = 0; first < part; first += chunk_items) {
        Chunk<typename Types::Item, chunk_items> chunk = {};
        if (first < count) chunk = chunk.read(run_.slot + (at + first) * Types::item_bytes);
#pragma unroll
        for (int k = first; k < first + chunk_items; ++k) {
          values[k] = k < count ? op_.enter(Types::value_of(chunk.item[k - first]), run_.first + at + k)
                                : op_.neutral();
        }
      }
    });
  }

  template <class Finish>
  TREEFOLD_DEVICE void write_part(int at, const Accumulator* values, const Finish& finish) const {
#pragma unroll
    for (int first = 0; first < part; first += chunk_items) {
      Chunk<decltype(finish(*values)), chunk_items> chunk;
#pragma unroll
      for (int k = 0; k < chunk_items; ++k) chunk.item[k] = finish(values[first + k]);
      if (at + first < run_.count) chunk.write(run_.slot + (at + first) * Types::item_bytes);
    }
  }

  const Operator& op_;
  const Run& run_;
};

// For lines of at most one chunk, which would waste most of a part.
template <class Types>
using ChunkWorker = RunWorker<Types, Types::chunk_items, Types::chunk_items>;

}  // namespace treefold::detail::gpu
