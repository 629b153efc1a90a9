// A counting sort. With many groups its writes would all miss the cache, so a first pass deals the elements
// into buckets by their keys' high bits, and each bucket is then sorted by itself.
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "cpu/chunks.hpp"
#include "cpu/key_passes.hpp"
#include "treefold/cpu/scratch.hpp"
#include "treefold/cpu/segment_plan.hpp"

namespace treefold::detail::cpu {
namespace {

// A pass writes more streams than the processor's own prefetching can follow.
void prefetch_next_line(const void* written) {
  __builtin_prefetch(static_cast<const char*>(written) + cache_line_bytes, 1, 2);
}

// One stable pass. `each(begin, end, visit)` calls `visit(digit, item)` for those elements in order, and
// `put(slot, item)` stores one. Slots count from `first_slot`, and `starts` gets each digit's first.
template <class Index, class Each, class Put>
void deal(const Chunks& chunks, std::int64_t digits, Index first_slot, Index* starts, const Each& each,
          const Put& put) {
  const std::int64_t pitch = round_up<std::int64_t>(digits, cache_line_bytes / sizeof(Index));
  Scratch<Index> storage(chunks.count() * pitch);
  Index* const table = storage.data();
  chunks.for_each([&](int chunk, std::int64_t begin, std::int64_t end) {
    Index* const counts = table + chunk * pitch;
    std::fill_n(counts, digits, 0);
    each(begin, end, [=](std::int64_t digit, auto /*item*/) { ++counts[digit]; });
  });
  for (std::int64_t digit = 0; digit < digits; ++digit) {
    starts[digit] = first_slot;
    for (int chunk = 0; chunk < chunks.count(); ++chunk)
      first_slot += std::exchange(table[chunk * pitch + digit], first_slot);
  }
  chunks.for_each([&](int chunk, std::int64_t begin, std::int64_t end) {
    each(begin, end,
         [put, slots = table + chunk * pitch](std::int64_t digit, auto item) { put(slots[digit]++, item); });
  });
}

template <class Index>
class Sorter {
 public:
  Sorter(const KeySort& sort, int threads, const Tuning& tuning)
      : sort_(sort),
        threads_(threads),
        tuning_(tuning),
        offsets_(static_cast<Index*>(sort.offsets.data)),
        order_(static_cast<Index*>(sort.order.data)),
        first_(sort.rows == nullptr ? 0 : sort.rows->offsets[0]),
        end_(sort.rows == nullptr ? sort.elements : sort.rows->offsets[sort.rows->count]) {}

  void run() const {
    if (sort_.groups <= tuning_.groups_in_one_pass) {
      deal_keys(0, sort_.groups, offsets_, [order = order_](Index slot, Entry entry) {
        prefetch_next_line(order + slot);
        store(order + slot, entry);
      });
    } else {
      sort_in_buckets();
    }
    if (sort_.out_of_range != FaultKind::none && offsets_[sort_.groups] != end_ - first_) throw_first_fault();
    if (sort_.rows != nullptr) write_rows();
  }

 private:
  struct Entry {
    std::uint32_t low_bits;  // of the key
    Index item;
  };

  // Carried items have types of their own.
  static void store(Index* to, Entry entry) { std::memcpy(to, &entry.item, sizeof(Index)); }

  [[nodiscard]] Chunks chunks(std::int64_t length) const { return {length, threads_, tuning_}; }

  // An element with no group gets `no_group`.
  void read_keys(std::int64_t begin, std::int64_t count, std::int64_t no_group, std::int64_t* keys) const {
    const std::int64_t groups = sort_.groups;
    const std::int64_t step = sort_.keys.step;
    sort_.keys.visit([&](const auto* items) {
      for (std::int64_t i = 0; i < count; ++i) {
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): sign extension is meant
        const auto key = static_cast<std::int64_t>(items[(begin + i) * step]);
        keys[i] = is_below(key, groups) ? key : no_group;
      }
    });
    std::fill(keys, keys + std::clamp<std::int64_t>(first_ - begin, 0, count), no_group);
    std::fill(keys + std::clamp<std::int64_t>(end_ - begin, 0, count), keys + count, no_group);
  }

  // Deals by `key >> shift`, and into one more bucket what has no group.
  template <class Put>
  void deal_keys(int shift, std::int64_t buckets, Index* starts, const Put& put) const {
    const auto each = [&](std::int64_t begin, std::int64_t end, const auto visit) {
      const auto* const carried = static_cast<const std::byte*>(sort_.carried);
      const int low = shift;
      std::int64_t keys[keys_per_step];
      for (; begin < end; begin += keys_per_step) {
        const std::int64_t count = std::min<std::int64_t>(keys_per_step, end - begin);
        read_keys(begin, count, buckets << low, keys);
        for (std::int64_t i = 0; i < count; ++i) {
          auto item = static_cast<Index>(begin + i);
          if (carried != nullptr) std::memcpy(&item, carried + (begin + i) * sizeof(Index), sizeof(Index));
          visit(keys[i] >> low, Entry{static_cast<std::uint32_t>(keys[i]) & ((1U << low) - 1), item});
        }
      }
    };
    deal<Index>(chunks(sort_.elements), buckets + 1, 0, starts, each, put);
  }

  void sort_in_buckets() const {
    const auto per_bucket = static_cast<std::uint64_t>((sort_.groups - 1) / tuning_.most_buckets);
    const int shift = std::min(static_cast<int>(std::bit_width(per_bucket)), 31);
    const std::int64_t width = std::int64_t{1} << shift;
    const std::int64_t buckets = divide_up(sort_.groups, width);
    Scratch<Entry> storage(sort_.elements);
    Entry* const entries = storage.data();
    std::vector<Index> starts(buckets + 1);
    deal_keys(shift, buckets, starts.data(), [=](Index slot, Entry entry) {
      prefetch_next_line(entries + slot);
      entries[slot] = entry;
    });

    const auto size = [&](std::int64_t bucket) { return starts[bucket + 1] - starts[bucket]; };
    const auto sort_bucket = [&](std::int64_t bucket, int threads) {
      deal<Index>(
          Chunks(size(bucket), threads, tuning_), std::min(width, sort_.groups - bucket * width),
          starts[bucket], offsets_ + bucket * width,
          [own = entries + starts[bucket]](std::int64_t begin, std::int64_t end, const auto visit) {
            for (std::int64_t i = begin; i < end; ++i) visit(own[i].low_bits, own[i]);
          },
          [order = order_](Index slot, Entry entry) { store(order + slot, entry); });
    };
    // A hot key's bucket would keep one thread long after the rest had finished, so they all share it.
    const int threads = chunks(sort_.elements + sort_.groups).count();
    const std::int64_t largest = sort_.elements / threads / 2;
    share_out(buckets, threads, [&](WorkQueue& queue) {
      while (const auto bucket = queue.take()) {
        if (size(*bucket) <= largest) sort_bucket(*bucket, 1);
      }
    });
    for (std::int64_t bucket = 0; bucket < buckets; ++bucket) {
      if (size(bucket) > largest) sort_bucket(bucket, threads);
    }
    offsets_[sort_.groups] = starts[buckets];
    for (std::int64_t slot = starts[buckets]; slot < sort_.elements; ++slot)
      store(order_ + slot, entries[slot]);
  }

  [[noreturn]] void throw_first_fault() const {
    std::int64_t index = first_;
    while (is_below(sort_.keys[index], sort_.groups)) ++index;
    throw_fault({sort_.out_of_range, sort_.keys.dtype, sort_.call, index, sort_.keys[index], sort_.groups});
  }

  void write_rows() const {
    const IndexArray& offsets = sort_.rows->offsets;
    Scratch<Index> storage(end_);
    Index* const row_of = storage.data();
    chunks(sort_.rows->count).for_each([&](int /*chunk*/, std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin; row < end; ++row)
        std::fill(row_of + offsets.natural(row), row_of + offsets.natural(row + 1), static_cast<Index>(row));
    });
    auto* const sorted_rows = static_cast<Index*>(sort_.sorted_rows.data);
    chunks(offsets_[sort_.groups]).for_each([&](int /*chunk*/, std::int64_t begin, std::int64_t end) {
      for (std::int64_t slot = begin; slot < end; ++slot) sorted_rows[slot] = row_of[order_[slot]];
    });
  }

  const KeySort& sort_;
  int threads_;
  const Tuning& tuning_;
  Index* offsets_;
  Index* order_;
  std::int64_t first_;  // elements outside this range have no group, whatever their keys
  std::int64_t end_;
};

}  // namespace

void sort_keys(const KeySort& sort, int threads, const Tuning& tuning) {
  if (sort.rows != nullptr) check_offsets(*sort.rows, threads, tuning);
  if (sort.order.is_wide()) return Sorter<std::int64_t>(sort, threads, tuning).run();
  Sorter<std::int32_t>(sort, threads, tuning).run();
}

}  // namespace treefold::detail::cpu
