#include "support/random_case.hpp"

#include <algorithm>

namespace treefold::test {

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

}  // namespace treefold::test
