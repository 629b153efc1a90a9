// The pass over a call's offsets, which checks them and finds where each window starts.
#include "cuda/dispatch.hpp"
#include "cuda/for_each.cuh"
#include "treefold/cuda/staging.cuh"
#include "treefold/plan/windows.hpp"

namespace treefold::detail::gpu {
namespace {

// Searching bad offsets gives nonsense, but stays among them.
struct FindWindow {
  Segments segments;
  int piece_items;
  WindowStart* starts;

  TREEFOLD_DEVICE void operator()(std::int64_t window) const {
    const std::int64_t count = segments.true_count();
    const auto index_of = [&](std::int64_t segment) { return segments.reversed ? count - segment : segment; };
    const auto start_of = [&](std::int64_t segment) {
      const std::int64_t offset = segments.offsets.natural(index_of(segment));
      return segments.reversed ? segments.elements - offset : offset;
    };
    const std::int64_t place = window * piece_items;
    const auto place_of = [&](std::int64_t segment) { return start_of(segment) + segment; };
    // Where the place would be if all segments from `from` to it had the mean length. Mostly they nearly do.
    const double density = static_cast<double>(count) / static_cast<double>(segments.elements + count + 1);
    const auto guess = [&](std::int64_t from, std::int64_t its_place) {
      const auto segment = from + static_cast<std::int64_t>(density * static_cast<double>(place - its_place));
      return segment < 0 ? 0 : (segment < count ? segment : count);
    };
    const std::int64_t rough = guess(0, 0);
    const std::int64_t next =
        first_failing_near(guess(rough, place_of(rough)), count,
                           [&](std::int64_t segment) { return place_of(segment) < place; });
    WindowStart start = {start_of(next), index_of(next), 0};
    if (next > 0) {
      const std::int64_t begin = start_of(next - 1);
      const std::int64_t piece = divide_up(place - (begin + next - 1), piece_items);
      if (begin + piece * piece_items < start.element)
        start = {begin + piece * piece_items, index_of(next - 1), static_cast<int>(piece)};
    }
    starts[window] = start;
  }
};

struct CheckOffsets {
  static constexpr int items = 8;

  Segments segments;
  std::int64_t limit;
  unsigned* spoilt;  // may be null
  FaultSink faults;

  TREEFOLD_DEVICE void operator()(std::int64_t first) const {
    const IndexArray& offsets = segments.offsets;
    if (offsets.is_wide() ? all_good<std::uint64_t>(first) : all_good<std::uint32_t>(first)) return;
    if (spoilt != nullptr) atomicExch(spoilt, 1U);
#pragma unroll 1
    for (std::int64_t index = first; index <= segments.count && index < first + items * max_block_threads;
         index += max_block_threads) {
      const Fault fault = offset_fault(segments.call, offsets.dtype, index, offsets[index],
                                       index > 0 ? offsets[index - 1] : 0, segments.elements);
      if (fault.kind != FaultKind::none) return faults.report(fault);
    }
  }

  template <class Offset>
  [[nodiscard]] TREEFOLD_DEVICE bool all_good(std::int64_t first) const {
    const std::int64_t step = segments.offsets.step;
    const Offset* offset = segments.offsets.as<Offset>() + first * step;
    Offset highest = 0;
    bool rising = true;
    with_count<items>(clamped((segments.count - first) / max_block_threads + 1, items), [&](int count) {
#pragma unroll
      for (int k = 0; k < items; ++k, offset += step * max_block_threads) {
        if (k >= count) break;
        rising &= offset[k > 0 || first > 0 ? -step : 0] <= *offset;
        highest = *offset > highest ? *offset : highest;
      }
    });
    return rising && highest < static_cast<std::uint64_t>(limit);
  }
};

// The first blocks search, so that their long chains of loads hide behind the checking.
struct FindAndCheck {
  FindWindow find;
  CheckOffsets check;
  std::int64_t starts;
  std::int64_t check_from;

  TREEFOLD_DEVICE void operator()(std::int64_t first) const {
    if (first >= check_from) return check(first - check_from);
    if (const std::int64_t window = (first - thread_index()) / CheckOffsets::items + thread_index();
        window < starts)
      find(window);
  }
};

CheckOffsets checker_for(const Backend& backend, const Segments& segments, unsigned* spoilt) {
  return {segments, natural_limit(segments.offsets, segments.elements + 1), spoilt, fault_sink(backend)};
}

// A schedule is a flag for bad offsets, and then the starts.
std::size_t schedule_bytes(const Segments& segments, int piece_items) {
  return (window_count(segments, piece_items) + std::size_t{2}) * sizeof(WindowStart);
}

void find_windows(const Backend& backend, const Segments& segments, int piece_items, bool checks,
                  void* schedule) {
  const std::int64_t starts = window_count(segments, piece_items) + 1;
  const FindWindow find = {segments, piece_items, static_cast<WindowStart*>(schedule) + 1};
  if (!checks) return for_each_index(backend, starts, find);
  auto* spoilt = static_cast<unsigned*>(schedule);
  on_its_stream(backend, [&](cudaStream_t stream) {
    check(cudaMemsetAsync(spoilt, 0, sizeof(*spoilt), stream), "clear a flag");
  });
  const std::int64_t check_from = round_up(starts, max_block_threads) * CheckOffsets::items;
  for_each_index<CheckOffsets::items>(
      backend, check_from + segments.count + 1,
      FindAndCheck{find, checker_for(backend, segments, spoilt), starts, check_from});
}

}  // namespace

void check_offsets(const Backend& backend, const Segments& segments) {
  for_each_index<CheckOffsets::items>(backend, segments.count + 1, checker_for(backend, segments, nullptr));
}

Schedule keep_windows(const Backend& backend, const Segments& segments, DType working, const Keep& keep) {
  const int piece_items = WindowLayout::of(static_cast<int>(size_of(working))).piece_items();
  void* memory = keep(schedule_bytes(segments, piece_items));
  find_windows(backend, segments, piece_items, !segments.trusted, memory);
  return {memory, piece_items};
}

void with_windows(const Backend& backend, const Segments& segments, int piece_items,
                  const std::function<void(const Windows&)>& queue) {
  const bool checks = !segments.trusted;
  const auto use = [&](const void* schedule) {
    queue({static_cast<const WindowStart*>(schedule) + 1,
           checks ? static_cast<const unsigned*>(schedule) : nullptr,
           segments.columns.data != nullptr ? fault_sink(backend) : FaultSink{}});
  };
  if (segments.schedule.piece_items == piece_items) return use(segments.schedule.memory);
  backend.with_temporary(schedule_bytes(segments, piece_items), [&](void* schedule) {
    find_windows(backend, segments, piece_items, checks, schedule);
    use(schedule);
  });
}

}  // namespace treefold::detail::gpu
