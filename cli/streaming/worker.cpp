#include "streaming/worker.hpp"

#include <utility>

namespace treefold::cli {
namespace {

// The means that var and std subtract have the result's precision, and are complex if the elements are.
DType first_pass_type(const Problem& problem) {
  if (!problem.takes_two_passes() || detail::real_part(problem.in_type) == problem.in_type)
    return problem.result_type;
  return problem.result_type == DType::float64 ? DType::complex128 : DType::complex64;
}

AnyView with_axes(const AnyView& array, const AxisList& axes) {
  AnyView picked = array;
  picked.shape = picked.strides = {};
  for (const int axis : axes) {
    picked.shape.push_back(array.shape[axis]);
    picked.strides.push_back(array.strides[axis]);
  }
  return picked;
}

void move_start(AnyView& array, int axis, std::int64_t steps) {
  array.byte_offset += steps * array.strides[axis] * static_cast<std::int64_t>(size_of(array.dtype));
}

AxisList axes_across(const Problem& problem) {
  AxisList axes;
  for (int axis = 0; axis < problem.rank(); ++axis) {
    if (!problem.along[axis]) axes.push_back(axis);
  }
  return axes;
}

}  // namespace

Worker::Worker(const Schedule& schedule, Executor executor, Reader& reader, Writer& writer, Team& team)
    : problem_(schedule.problem),
      plan_(schedule.plan),
      executor_(std::move(executor)),
      reader_(reader),
      writer_(writer),
      team_(team),
      options_{.dtype = first_pass_type(problem_),
               .initial = problem_.computation.initial_value(problem_.in_type),
               .skip_nan = problem_.computation.skip_nan},
      first_op_(problem_.takes_two_passes() ? Op::mean : problem_.computation.op),
      lines_(first_op_) {
  Dims line_axes;
  for (int axis = plan_.cut.value_or(0); axis < problem_.rank(); ++axis) {
    if (!problem_.along[axis]) continue;
    line_axes.push_back(accumulated_axes_.size());
    accumulated_axes_.push_back(axis);
  }
  const AxisList across = axes_across(problem_);
  for (const int axis : across) accumulated_axes_.push_back(axis);
  options_.axes = across.empty() ? AxisSet() : AxisSet(line_axes);
}

void Worker::take(const Step& step) {
  switch (step.action) {
    case Action::compute:
    case Action::add:
    case Action::scan:
      work_on_chunk(step, reader_.next());
      reader_.release();
      break;
    case Action::begin_lines:
      means_.reset();
      lines_ = starting_at(0, step.box);
      break;
    case Action::begin_second_pass:
      means_ = std::move(lines_);
      lines_ = starting_at(0, step.box);
      break;
    case Action::finish_lines: finish(step.box); break;
    case Action::split: split(step.box, step.row); break;
    case Action::merge: merge(); break;
    case Action::begin_turns: team_.begin_turns(); break;
    case Action::end_turns: writer_.end_turns(); break;
  }
}

void Worker::work_on_chunk(const Step& step, const AnyView& chunk) {
  const std::span accumulators = plan_.merges() ? std::span(strands_) : std::span(&lines_, 1);
  std::int64_t strand = 0;
  if (step.action == Action::add) {
    for (Accumulator& accumulator : accumulators) accumulator.add(executor_, strand_of(chunk, strand++));
    return;
  }
  writer_.write(step.box, [&](const AnyView& out) {
    if (step.action == Action::compute) {
      problem_.computation.enqueue(executor_, chunk, out);
      return executor_.wait();
    }
    for (Accumulator& accumulator : accumulators) {
      accumulator.scan(executor_, strand_of(chunk, strand), strand_of(out, strand),
                       {.exclusive = problem_.computation.exclusive});
      ++strand;
    }
  });
}

void Worker::split(const Box& strands, std::int64_t row) {
  std::int64_t count = 1;
  for (const int axis : plan_.strand_axes) count *= strands.extents[axis];
  const std::int64_t rows_in_strand = problem_.shape[accumulated_axes_[0]];
  strands_.clear();
  for (std::int64_t strand = 0; strand < count; ++strand)
    strands_.push_back(starting_at(row + strand * rows_in_strand, strands));
}

// For a scan, each strand's accumulator gives way to one of all that comes before it.
void Worker::merge() {
  for (Accumulator& strand : strands_) {
    Accumulator before = lines_;
    if (plan_.ranks_share_lines) {
      const mpi::Merged merged = team_.merge(strand);
      before.merge(merged.before);
      lines_.merge(merged.whole);
    } else {
      lines_.merge(strand);
    }
    strand = std::move(before);
  }
}

void Worker::finish(const Box& panel) {
  writer_.write(panel,
                [&](const AnyView& out) { lines_.result(executor_, with_axes(out, axes_across(problem_))); });
}

// It has had a chunk of no rows, so it can be merged even if it gets no other.
Accumulator Worker::starting_at(std::int64_t row, const Box& box) const {
  AccumulatorOptions options = options_;
  options.offset = row;
  const Computation& computation = problem_.computation;
  Accumulator accumulator =
      means_ ? means_->second_pass(computation.op, {.offset = row, .ddof = computation.ddof})
             : Accumulator(first_op_, options);
  AnyView nothing =
      with_axes(view(static_cast<void*>(nullptr), problem_.in_type, box.extents), accumulated_axes_);
  nothing.shape[0] = 0;
  accumulator.add(on_cpu(), nothing);
  return accumulator;
}

// One strand's part of a chunk, as its accumulator takes it.
AnyView Worker::strand_of(const AnyView& chunk, std::int64_t strand) const {
  AnyView part = chunk;
  for (int axis = 0; axis < problem_.rank(); ++axis) {
    if (!problem_.computation.reverse || !problem_.along[axis]) continue;
    move_start(part, axis, part.shape[axis] - 1);
    part.strides[axis] = -part.strides[axis];
  }
  for (int place = plan_.strand_axes.size() - 1; place >= 0; --place) {
    const int axis = plan_.strand_axes[place];
    move_start(part, axis, strand % part.shape[axis]);
    strand /= part.shape[axis];
  }
  return with_axes(part, accumulated_axes_);
}

}  // namespace treefold::cli
