#include "support/cuts.hpp"

#include <algorithm>

namespace treefold::test {

std::vector<Rows> random_cuts(Random& random, std::int64_t rows, int parts) {
  std::vector<std::int64_t> ends = {rows};
  while (std::ssize(ends) < parts) {
    const std::int64_t anywhere = random.between(0, rows);
    const std::int64_t aligned = anywhere & -(std::int64_t{1} << random.between(0, 10));
    const std::int64_t again = random.pick(ends);
    ends.push_back(random.pick(std::array{anywhere, anywhere, anywhere, aligned, again}));
  }
  std::ranges::sort(ends);
  std::vector<Rows> cuts;
  for (std::int64_t first = 0; const std::int64_t end : ends) {
    cuts.push_back({first, end - first});
    first = end;
  }
  return cuts;
}

AnyView rows_of(const Case& call, AnyView array, Rows rows) {
  const std::int64_t in_each = call.shape[0] == 0 ? 0 : array.shape[0] / call.shape[0];
  array.shape[0] = rows.count * in_each;
  if (element_count(array.shape) > 0)
    array.byte_offset +=
        rows.first * in_each * array.strides[0] * static_cast<std::int64_t>(size_of(array.dtype));
  return array;
}

Accumulator accumulator_for(const Case& call, std::int64_t offset) {
  DType type = call.out_type();
  if (is_spread(call.op) && is_complex(call.in)) type = type == float32 ? complex64 : complex128;
  return Accumulator(is_spread(call.op) ? Op::mean : call.op, {call.axes ? AxisSet(*call.axes) : AxisSet(),
                                                               offset, type, call.initial, call.skip_nan});
}

}  // namespace treefold::test
