#include "accumulate/chunk.hpp"

#include <cstring>

#include "backend.hpp"
#include "checks/types.hpp"
#include "treefold/reduce.hpp"
#include "two_passes.hpp"

namespace treefold::detail {
namespace {

// Stands for a row of totals, so that the lines can be planned before there is memory for one.
Argument one_for_each_line(const Form& form) {
  const Dims shape = form.result_shape();
  return {"the totals", Space::unspecified, nullptr, 0, 1, "", shape, row_major_strides(shape)};
}

// The part of each line that starts at `first`. Unless that is all of it, the line must be one axis.
Lines part_of(const Lines& lines, std::int64_t first, std::int64_t length) {
  if (length == lines.length) return lines;
  Axes along;
  along.push_back({length, lines.along[0].step});
  return plan_lines(lines.across, along, lines.origin + along[0].step * first, LineOrder::fixed);
}

// Calls `queue` with room for a chunk, laid out so that each line's axes merge.
void with_merging_layout(const Chunk& chunk, const Form& form, DType type,
                         const std::function<void(const AnyView&)>& queue) {
  const Dims& shape = chunk.in.shape;
  Dims strides = shape;
  std::int64_t size = 1;
  for (const bool along : {true, false}) {
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      if (std::ranges::binary_search(form.axes, axis) == along)
        strides[axis] = std::exchange(size, size * shape[axis]);
    }
  }
  const std::int64_t bytes = element_count({size, size_of(type)});
  chunk.executor.backend().with_temporary(bytes,
                                          [&](void* memory) { queue(view(memory, type, shape, strides)); });
}

// A block of several axes that will not merge is no strided array, so those are copied first.
void with_merging_inputs(const Chunk& chunk, const Form& form,
                         const std::function<void(const Chunk&)>& queue) {
  with_merging_layout(chunk, form, chunk.in.dtype, [&](const AnyView& in) {
    copy_array(chunk.executor, chunk.in, in);
    if (!chunk.factors) return queue({chunk.call, chunk.executor, in});
    with_merging_layout(chunk, form, chunk.factors->dtype, [&](const AnyView& factors) {
      copy_array(chunk.executor, *chunk.factors, factors);
      queue({chunk.call, chunk.executor, in, factors});
    });
  });
}

Job job_on(const Progress& progress, const Chunk& chunk) {
  Job job = progress.job(chunk.call);
  job.in = first_element(chunk.in);
  if (chunk.factors) {
    job.family = Family::dot;
    job.in_type = chunk.in.dtype;
    job.in2 = first_element(*chunk.factors);
    job.in2_type = chunk.factors->dtype;
  }
  return job;
}

Summary reduce_blocks(const Executor& executor, Job job, const Lines& lines,
                      const std::vector<Stretch>& blocks) {
  const Backend& backend = executor.backend();
  job.initial.reset();
  job.keeps_totals = job.op != Op::count;
  const std::size_t row_bytes = element_count({lines.count, total_bytes(job)});
  Bytes totals(element_count({blocks.size(), row_bytes}));
  backend.check_may_wait();
  backend.with_temporary(totals.size(), [&](void* memory) {
    job.out = memory;
    for (const auto [first, length] : blocks) {
      reduce_once(backend, job, part_of(lines, first - blocks[0].first, length));
      job.out = static_cast<std::byte*>(job.out) + row_bytes;
    }
    backend.copy_to_host(totals.data(), memory, totals.size());
  });
  move_positions(job, totals, blocks[0].first);
  Summary summary;
  for (std::span<const std::byte> left = totals; const Stretch block : blocks) {
    summary.push_back({block, std::make_shared<const Bytes>(
                                  left.begin(), left.begin() + static_cast<std::ptrdiff_t>(row_bytes))});
    left = left.subspan(row_bytes);
  }
  return summary;
}

Lines lines_to_scan(const Form& form, const Chunk& chunk, const AnyView& out) {
  const Argument in = argument_of(chunk.call, "in", chunk.in);
  const Argument output = argument_of(chunk.call, "out", out);
  const Argument totals = one_for_each_line(form);
  const bool flattens = form.axes.size() == in.shape.size();
  return scan_lines({chunk.call, chunk.executor, in, output, nullptr, &totals},
                    flattens ? std::nullopt : std::optional(0), false);
}

// Appends the totals before a piece as the kernels take them: each line's together, smallest block first.
void append_earlier(Bytes& table, const Summary& earlier, std::size_t bytes) {
  if (earlier.empty()) return;
  const std::size_t row_bytes = earlier[0].totals->size();
  std::size_t at = table.size();
  table.resize(at + earlier.size() * row_bytes);
  for (std::size_t line = 0; line < row_bytes; line += bytes) {
    for (auto block = earlier.rbegin(); block != earlier.rend(); ++block, at += bytes)
      std::memcpy(&table[at], &(*block->totals)[line], bytes);
  }
}

void scan_blocks(const Executor& executor, Job job, const Lines& lines, Summary earlier, const Summary& own,
                 ScanKind kind) {
  const std::size_t bytes = total_bytes(job);
  Bytes table;
  std::vector<std::int64_t> depths;
  for (const Block& block : own) {
    append_earlier(table, earlier, bytes);
    depths.push_back(std::ssize(earlier));
    if (&block != &own.back()) push_block(job, earlier, block);
  }
  with_uploaded(executor, table, [&](const void* uploaded) {
    job.totals = uploaded;
    for (std::size_t index = 0; index < own.size(); ++index) {
      const auto [first, length] = own[index].stretch;
      Lines part = part_of(lines, first - own[0].stretch.first, length);
      part.origin.per_line *= depths[index];
      for (Axis& axis : part.across) axis.step.per_line *= depths[index];
      // Totals that join freely have become one, as if they were of a single vast block.
      job.offset = joins_freely(job) && first != 0 ? std::int64_t{1} << 62 : first;
      scan(executor, job, part, kind);
      job.totals = static_cast<const std::byte*>(job.totals) + depths[index] * lines.count * bytes;
    }
  });
}

}  // namespace

Summary summarize(const Progress& progress, const Chunk& chunk) {
  const Form& form = progress.form(chunk.call);
  Job job = job_on(progress, chunk);
  const Argument in = argument_of(chunk.call, chunk.factors ? "x" : "in", chunk.in);
  const auto factors =
      chunk.factors ? std::optional(argument_of(chunk.call, "y", *chunk.factors)) : std::nullopt;
  const Argument totals = one_for_each_line(form);
  Lines lines = reduction_lines({chunk.call, chunk.executor, in, totals, factors ? &*factors : nullptr},
                                form.axes, line_order(job), {});
  const auto blocks =
      blocks_of(job, form.stretch(chunk.call, progress.options.offset + progress.rows, in.shape[0]));
  if (blocks.empty()) return {};

  Summary summary;
  if (blocks.size() > 1 && lines.along.size() > 1) {
    with_merging_inputs(chunk, form, [&](const Chunk& copy) { summary = summarize(progress, copy); });
    return summary;
  }
  if (!progress.first_pass) return reduce_blocks(chunk.executor, job, lines, blocks);
  lines.origin.in2 = lines.origin.out;
  for (Axis& axis : lines.across) axis.step.in2 = axis.step.out;
  with_uploaded(chunk.executor, *progress.first_pass->means, [&](const void* means) {
    job.in2 = means;
    job.in2_type = working_dtype(job.op, job.in_type, job.out_type);
    summary = reduce_blocks(chunk.executor, job, lines, blocks);
  });
  return summary;
}

void check_chunk_scan(const Progress& progress, const Chunk& chunk, const AnyView& out) {
  const Form& form = progress.form(chunk.call);
  check_has_scan(chunk.call, progress.op);
  if (form.axes.size() != 1 && form.axes.size() != chunk.in.shape.size())
    fail(ErrorKind::axis, chunk.call, ": a scan runs along axis 0 or along all, not along ", form.axes);
  static_cast<void>(lines_to_scan(form, chunk, out));
}

void scan_chunk(const Progress& progress, const Chunk& chunk, const Summary& own, const AnyView& out,
                ScanKind kind) {
  if (own.empty()) return;
  const Form& form = progress.form(chunk.call);
  const Lines lines = lines_to_scan(form, chunk, out);
  if (own.size() == 1 || lines.along.size() == 1) {
    Job job = job_on(progress, chunk);
    job.out = first_element(out);
    return scan_blocks(chunk.executor, job, lines, progress.summary, own, kind);
  }
  with_merging_inputs(chunk, form, [&](const Chunk& copy) {
    if (lines_to_scan(form, copy, out).along.size() == 1) return scan_chunk(progress, copy, own, out, kind);
    with_merging_layout(chunk, form, out.dtype, [&](const AnyView& results) {
      scan_chunk(progress, copy, own, results, kind);
      copy_array(chunk.executor, results, out);
    });
  });
}

void copy_array(const Executor& executor, const AnyConstView& from, const AnyView& to) {
  reduce(executor, from, to, Op::sum, {.axes = Dims{}});
}

void with_uploaded(const Executor& executor, std::span<const std::byte> bytes,
                   const std::function<void(const void*)>& queue) {
  if (executor.space() == Space::host || bytes.empty()) return queue(bytes.data());
  const Backend& backend = executor.backend();
  backend.check_may_wait();
  backend.with_temporary(bytes.size(), [&](void* memory) {
    backend.copy_from_host(memory, bytes.data(), bytes.size());
    queue(memory);
  });
}

}  // namespace treefold::detail
