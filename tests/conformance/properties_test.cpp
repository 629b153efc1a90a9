// Seeded random calls: every option drawn at once, against the reference.
#include <algorithm>
#include <cmath>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/random_case.hpp"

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

struct Draw {
  std::uint64_t seed;
  int cases;
  int least_rank;
  int most_rank;
  std::int64_t most_elements;
};

class Properties : public BackendTest {
 protected:
  void check_drawn(const Draw& draw) const {
    Random random(draw.seed);
    for (int i = 0; i < draw.cases; ++i) {
      const auto rank = static_cast<int>(random.between(draw.least_rank, draw.most_rank));
      check(random_case(random, random_shape(random, rank, draw.most_elements >> random.between(0, 4))));
    }
  }
};
TREEFOLD_ON_EVERY_BACKEND(Properties);

TEST_P(Properties, SmallArrays) {
  check_drawn({.seed = 1, .cases = 1200, .least_rank = 0, .most_rank = 4, .most_elements = 600});
}

TEST_P(Properties, ArraysOfAFewTiles) {
  check_drawn({.seed = 2, .cases = 600, .least_rank = 1, .most_rank = 4, .most_elements = 60'000});
}

TEST_P(Properties, ArraysOfManyTiles) {
  check_drawn({.seed = 3, .cases = 50, .least_rank = 1, .most_rank = 3, .most_elements = 1'000'000});
}

TEST_P(Properties, UpTo32Dimensions) {
  check_drawn({.seed = 4, .cases = 150, .least_rank = 5, .most_rank = 32, .most_elements = 30'000});
  check_drawn({.seed = 5, .cases = 50, .least_rank = 32, .most_rank = 32, .most_elements = 30'000});
}

TEST_P(Properties, EmptyArrays) {
  Random random(6);
  for (int i = 0; i < 300; ++i) {
    Dims shape = random_shape(random, 1 + i % 4, 3000);
    shape[static_cast<int>(random.between(0, shape.size() - 1))] = 0;
    check(random_case(random, shape));
  }
}

}  // namespace
}  // namespace treefold::test
