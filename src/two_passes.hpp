// A variance takes two passes. The first leaves each line's mean in the accumulator's type, and the second
// reads it as an input.
#pragma once

#include "backend.hpp"

namespace treefold::detail {

// One pass, which for a variance is the second. There is at least one line.
void reduce_once(const Backend& backend, Job job, const Lines& lines);

// Calls `pass(job, means)` twice, where `means` is the offset that must run through a dense array with an
// element for each line.
template <class Pass>
void in_two_passes(const Backend& backend, Job job, std::int64_t lines, const Pass& pass) {
  Job mean = job;
  mean.family = job.skip_nan ? Family::counted : Family::sum;
  mean.op = Op::mean;
  mean.out_type = job.in2_type = working_dtype(job.op, job.in_type, job.out_type);
  mean.average = {Averaging::quotient, job.average.length, 0};
  mean.fill.reset();
  backend.with_temporary(lines * size_of(mean.out_type), [&](void* means) {
    job.in2 = mean.out = means;
    pass(mean, &Offsets::out);
    pass(job, &Offsets::in2);
  });
}

}  // namespace treefold::detail
