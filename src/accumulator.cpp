// The entry points of an accumulator. Each works on a copy of the state, which shares the totals.
#include "treefold/accumulator.hpp"

#include "accumulate/chunk.hpp"
#include "accumulate/finish.hpp"
#include "accumulate/saved.hpp"

namespace treefold {

using detail::Progress;

Accumulator::Accumulator(Op op, const AccumulatorOptions& options)
    : Accumulator(detail::start_progress("Accumulator", op, options)) {
  if (!detail::takes_two_passes(op)) return;
  detail::fail(ErrorKind::value, "Accumulator: ", op,
               " needs two passes, and a stream gives one; accumulate the mean, and feed the array again to "
               "its second_pass");
}

Accumulator::Accumulator(Progress progress)
    : progress_(std::make_shared<const Progress>(std::move(progress))) {}

void Accumulator::add_view(const Executor& executor, const AnyConstView& chunk) {
  constexpr std::string_view call = "Accumulator.add";
  Progress next = *progress_;
  next.admit(call, chunk.dtype, chunk.shape, std::nullopt);
  next.extend(call, chunk.shape[0], summarize(next, {call, executor, chunk}));
  *this = Accumulator(std::move(next));
}

void Accumulator::scan_view(const Executor& executor, const AnyConstView& chunk, const AnyView& out,
                            const ChunkScanOptions& options) {
  constexpr std::string_view call = "Accumulator.scan";
  const detail::Chunk work = {call, executor, chunk};
  Progress next = *progress_;
  next.check_from_start(call, "a scan");
  next.admit(call, chunk.dtype, chunk.shape, out.dtype);
  check_chunk_scan(next, work, out);
  const detail::Summary own = summarize(next, work);
  scan_chunk(next, work, own, out,
             options.exclusive ? detail::ScanKind::exclusive : detail::ScanKind::inclusive);
  executor.wait();
  next.extend(call, chunk.shape[0], own);
  *this = Accumulator(std::move(next));
}

Accumulator& Accumulator::merge(const Accumulator& other) {
  return *this = Accumulator(merge_progress("Accumulator.merge", *progress_, *other.progress_));
}

void Accumulator::write_result(const Executor& executor, const AnyView& out) const {
  detail::write_result("Accumulator.result", *progress_, executor, out);
}

Accumulator Accumulator::second_pass(Op op, const SecondPassOptions& options) const {
  return Accumulator(second_pass_of("Accumulator.second_pass", *progress_, op, options));
}

Op Accumulator::op() const { return progress_->op; }
AccumulatorOptions Accumulator::options() const { return progress_->options; }
std::int64_t Accumulator::rows() const { return progress_->rows; }
DType Accumulator::result_dtype() const { return progress_->form("Accumulator.result").out; }
Dims Accumulator::result_shape() const { return progress_->form("Accumulator.result").result_shape(); }

std::vector<std::byte> Accumulator::save() const {
  detail::ByteWriter writer;
  write_progress(*progress_, writer);
  return writer.take();
}

Accumulator Accumulator::load(std::span<const std::byte> saved) {
  detail::ByteReader reader(saved, "Accumulator.load: the saved accumulator");
  Accumulator loaded(read_progress(reader));
  reader.expect_end();
  return loaded;
}

}  // namespace treefold
