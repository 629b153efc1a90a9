// A call on several ranks has three steps, each of a few rounds: they agree and count their rows; each sums
// up its own, and they merge the summaries; each writes its results, and they tell each other how that went.
#include "accumulate/chunk.hpp"
#include "accumulate/finish.hpp"
#include "accumulate/saved.hpp"
#include "checks/types.hpp"
#include "checks/views.hpp"
#include "ranks/agreement.hpp"
#include "ranks/rounds.hpp"

namespace treefold::detail::ranks {
namespace {

// The rows of some neighbouring ranks. Where there are none, they may be taken to run either way.
struct Share {
  Progress progress;
  bool ascends = true;
  bool descends = true;

  void write(ByteWriter& writer) const {
    write_progress(progress, writer);
    writer.flag(ascends);
    writer.flag(descends);
  }

  static Share read(ByteReader& reader) { return {read_progress(reader), reader.flag(), reader.flag()}; }

  static Share join(const Share& lower, const Share& higher) {
    const auto precedes = [](const Share& a, const Share& b) {
      return a.progress.options.offset + a.progress.rows == b.progress.options.offset;
    };
    Share both = {merge_progress("mpi::merge", lower.progress, higher.progress),
                  lower.ascends && higher.ascends && precedes(lower, higher),
                  lower.descends && higher.descends && precedes(higher, lower)};
    if (!both.ascends && !both.descends)
      fail(ErrorKind::value, "mpi::merge: the ranks' rows are neither in rank order nor in its reverse");
    return both;
  }
};

Progress rows_before(const Joined<Share>& joined) {
  const auto& side = joined.all.ascends ? joined.lower : joined.higher;
  return side ? side->progress : joined.all.progress.fresh_at(joined.all.progress.options.offset);
}

// `fresh` has no rows yet, and the offset of this rank's.
Share share_of(Progress fresh, const Chunk& chunk) {
  fresh.extend(chunk.call, chunk.in.shape[0], summarize(fresh, chunk));
  return {std::move(fresh)};
}

Progress reduce_shares(Channel& channel, const Chunk& chunk, const std::function<Progress()>& fresh) {
  return Rounds<Share>(channel, Sides::unwanted).run([&] { return share_of(fresh(), chunk); }).all.progress;
}

// The first step. `start` checks this rank's arguments, and `more` is what else the ranks must agree on.
std::pair<Progress, RowCounts> begin(Channel& channel, const Chunk& chunk,
                                     const std::function<Progress()>& start,
                                     const std::function<std::string()>& more) {
  std::optional<Progress> progress;
  const RowCounts counts = agree(channel, [&] {
    progress = start();
    return Claim{join(chunk.call, " for the ", progress->description(), more()), chunk.in.shape[0]};
  });
  return {progress.value(), counts};  // NOLINT(bugprone-unchecked-optional-access): or `agree` has thrown
}

// Along its first `axes` axes.
template <class AnyKindOfView>
AnyKindOfView flipped(AnyKindOfView array, int axes) {
  if (element_count(array.shape) == 0) return array;
  for (int axis = 0; axis < std::min(axes, array.shape.size()); ++axis) {
    const std::int64_t step = step_along(array.shape, array.strides, axis);
    array.byte_offset += (array.shape[axis] - 1) * step * static_cast<std::int64_t>(size_of(array.dtype));
    array.strides[axis] = -step;
  }
  return array;
}

}  // namespace

mpi::Merged merge(Channel& channel, const Accumulator& own) {
  agree(channel, [] { return Claim{"mpi::merge"}; });
  const auto joined =
      Rounds<Share>(channel, Sides::wanted).run([&] { return Share{AccumulatorAccess::progress(own)}; });
  return {AccumulatorAccess::of(rows_before(joined)), AccumulatorAccess::of(joined.all.progress)};
}

void allreduce(Channel& channel, const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
               const ReduceOptions& options) {
  constexpr std::string_view call = "mpi::allreduce";
  const Chunk chunk = {call, executor, in};
  const auto start = [&] {
    Progress progress = start_progress(
        call, op, {.axes = options.axes, .initial = options.initial, .skip_nan = options.skip_nan});
    progress.ddof = options.ddof;
    progress.admit(call, in.dtype, in.shape, out.dtype);
    return progress;
  };
  const auto [asked, counts] = begin(channel, chunk, start, [] { return ""; });
  const std::int64_t offset = counts.lower;
  Progress whole = reduce_shares(channel, chunk, [&, &asked = asked] {
    if (!takes_two_passes(op)) return asked.fresh_at(offset);
    Progress mean = start_progress(call, Op::mean,
                                   {.axes = options.axes, .offset = offset, .skip_nan = options.skip_nan});
    mean.admit(call, in.dtype, in.shape, first_pass_dtype(in.dtype, out.dtype));
    return mean;
  });
  if (takes_two_passes(op))
    whole = reduce_shares(channel, chunk,
                          [&] { return second_pass_of(call, whole, op, {offset, options.ddof}); });
  together(channel, [&] { write_result(call, whole, executor, out); });
}

void scan(Channel& channel, const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
          const ScanOptions& options) {
  constexpr std::string_view call = "mpi::scan";
  const auto start = [&] {
    Progress progress = start_progress(call, op,
                                       {.axes = options.axis ? AxisSet(*options.axis) : AxisSet(),
                                        .initial = options.initial,
                                        .skip_nan = options.skip_nan});
    progress.admit(call, in.dtype, in.shape, out.dtype);
    check_chunk_scan(progress, {call, executor, in}, out);
    return progress;
  };
  const auto [asked, counts] = begin(channel, {call, executor, in}, start, [&] {
    return join(options.exclusive ? ", exclusive" : "", options.reverse ? ", in reverse" : "");
  });
  const int axes_to_flip = options.reverse ? asked.form(call).axes.size() : 0;
  const Chunk chunk = {call, executor, flipped(in, axes_to_flip)};
  const Progress fresh = asked.fresh_at(options.reverse ? counts.higher : counts.lower);
  Summary own;
  const auto joined = Rounds<Share>(channel, Sides::wanted).run([&] {
    Share share = share_of(fresh, chunk);
    own = share.progress.summary;
    return share;
  });
  together(channel, [&] {
    scan_chunk(rows_before(joined), chunk, own, flipped(out, axes_to_flip),
               options.exclusive ? ScanKind::exclusive : ScanKind::inclusive);
    executor.wait();  // so that all ranks hear of a fault there
  });
}

void dot(Channel& channel, const Executor& executor, const AnyConstView& x, const AnyConstView& y,
         const AnyView& out, const DotOptions& options) {
  constexpr std::string_view call = "mpi::dot";
  const Chunk chunk = {call, executor, x, y};
  const auto start = [&] {
    for (const DType type : {x.dtype, y.dtype, out.dtype}) check_known(call, "an array", type);
    check_factor_type(call, "x", x.dtype, out.dtype);
    check_factor_type(call, "y", y.dtype, out.dtype);
    if (x.shape != y.shape)
      fail(ErrorKind::shape, call, ": x has shape ", x.shape, ", but y has shape ", y.shape);
    Progress products = start_progress(call, Op::sum, {.axes = options.axes});
    products.admit(call, out.dtype, x.shape, out.dtype);
    return products;
  };
  const auto [asked, counts] =
      begin(channel, chunk, start, [&] { return join(", of products of ", x.dtype, " and ", y.dtype); });
  Progress fresh = asked.fresh_at(counts.lower);
  const Progress whole = reduce_shares(channel, chunk, [&] { return fresh; });
  together(channel, [&] { write_result(call, whole, executor, out); });
}

}  // namespace treefold::detail::ranks
