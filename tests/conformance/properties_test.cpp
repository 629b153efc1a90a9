// Seeded random calls: every option drawn at once, against the reference.
#include <algorithm>
#include <cmath>

#include "support/backends.hpp"
#include "support/random_case.hpp"

namespace treefold::test {
namespace {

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
