#include "support/random_case.hpp"

#include <algorithm>

#include "support/data.hpp"

namespace treefold::test {
namespace {

// Float sums get extra draws, since they show the order best.
Case random_operation(Random& random) {
  while (true) {
    Case call = {.form = random.chance(0.2) ? reduction : random.pick(every_form)};
    const bool float_sum = random.chance(0.2);
    call.op = float_sum ? Op::sum : random.pick(every_op);
    call.in = float_sum ? random.pick(std::array{float32, float64}) : random.pick(every_type);
    if (!float_sum && random.chance(0.6)) call.out = random.chance(0.3) ? call.in : random.pick(every_type);
    if (call.is_offered()) return call;
  }
}

}  // namespace

Dims random_shape(Random& random, int rank, std::int64_t size) {
  Dims shape;
  for (int left = rank; left > 0; --left) {
    const std::int64_t limit =
        left == 1 ? size : std::min(size, std::int64_t{2} << random.between(0, 36 / rank));
    shape.push_back(random.between(left == 1 ? (limit + 1) / 2 : 1, limit));
    size /= shape.back();
  }
  for (int i = rank - 1; i > 0; --i) std::swap(shape[i], shape[static_cast<int>(random.between(0, i))]);
  return shape;
}

std::optional<Dims> random_axes(Random& random, Form form, int rank) {
  if (rank == 0 || random.chance(0.15)) return std::nullopt;
  Dims axes;
  const std::int64_t first = random.between(0, rank - 1);
  for (int i = 0; i < rank; ++i) {
    if (i > 0 && (form != reduction || random.chance(0.6))) continue;
    axes.push_back((first + i) % rank - (random.chance(0.3) ? rank : 0));
  }
  return axes;
}

Case random_geometry(Random& random, Form form, DType in, DType out, std::int64_t most_elements) {
  Case call = {.form = form, .in = in, .out = out};
  const auto rank = static_cast<int>(random.between(1, 4));
  call.shape = random_shape(random, rank, most_elements >> random.between(0, 6));
  call.axes = random_axes(random, form, rank);
  call.seed = random.bits() % 1'000'000;
  call.reverse = form != reduction && random.chance(0.4);
  call.in_place = form != reduction && in == out && random.chance(0.3);
  if (random.chance(0.5)) call.in_layout = random_layout(random, call.shape, Repeats::never);
  if (random.chance(0.5)) call.out_layout = random_layout(random, call.out_shape(), Repeats::never);
  return call;
}

Case random_case(Random& random, const Dims& shape) {
  Case call = random_operation(random);
  call.shape = shape;
  call.axes = random_axes(random, call.form, shape.size());
  call.seed = random.bits() % 1'000'000;
  if (random.chance(0.3)) call.flavour = random.pick(every_flavour);
  const bool needs_initial = call.form == reduction && needs_order(call.op) && call.line_length() == 0;
  if (needs_initial || (takes_initial(call.op) && random.chance(0.3))) call.initial = make_initial(call);
  call.skip_nan = random.chance(call.flavour == Flavour::non_finite ? 0.5 : 0.05);
  if (is_spread(call.op)) call.ddof = random.pick(std::array{0.0, 1.0, 2.5});
  if (call.form == reduction) {
    call.keepdims = random.chance(0.3);
  } else {
    call.reverse = random.chance(0.4);
    call.in_place = size_of(call.in) == size_of(call.out_type()) && random.chance(0.3);
    call.flat_out = !call.axes && !call.in_place && random.chance(0.5);
  }
  call.in_layout = random_layout(random, shape, call.in_place ? Repeats::never : Repeats::sometimes);
  call.out_layout = random_layout(random, call.out_shape(), Repeats::never);
  return call;
}

Case random_case_along_rows(Random& random, std::int64_t most_elements) {
  while (true) {
    const auto rank = static_cast<int>(random.between(1, 3));
    Dims shape = random_shape(random, rank, most_elements >> random.between(0, 6));
    if (random.chance(0.05)) shape[static_cast<int>(random.between(0, rank - 1))] = 0;
    const Case call = random_case(random, shape);
    if (call.runs_along(0)) return call;
  }
}

}  // namespace treefold::test
