// Offsets, keys and values with the lengths that a case asks for.
#include <algorithm>
#include <bit>
#include <stdexcept>

#include "support/data.hpp"
#include "support/ragged_case.hpp"
#include "support/random.hpp"
#include "support/reference.hpp"

namespace treefold::test {
namespace {

using Integers = std::vector<std::int64_t>;

// Neighbours differ in one bit, which may be any, and a key often comes back after another.
Integers run_keys(const RaggedCase& call, Random& random) {
  Integers keys;
  std::uint64_t key = random.pick(std::array<std::uint64_t, 3>{0, 1, ~std::uint64_t{0}});
  std::int64_t bit = 0;
  for (const std::int64_t length : call.lengths.each) {
    if (length == 0) continue;
    keys.insert(keys.end(), length, static_cast<std::int64_t>(key));
    if (random.chance(0.7))
      bit = random.between(0, static_cast<std::int64_t>(8 * size_of(call.index_type)) - 1);
    key ^= std::uint64_t{1} << bit;
  }
  return keys;
}

// Some would be in range if their high bits were lost.
Integers keys_out_of_range(DType type, std::int64_t groups) {
  const auto width = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(groups) + 1));
  Integers keys = to_integers(integers(type, {-1, -2, groups, groups + 1, width, 4 * width + 1, INT8_MIN,
                                              INT32_MIN, 1LL << 32, INT64_MIN, INT64_MAX}));
  std::erase_if(keys, [&](std::int64_t key) { return key >= 0 && key < groups; });
  return keys;
}

Integers scattered_keys(const RaggedCase& call, Random& random) {
  Integers keys;
  for (std::int64_t group = 0; group < call.lengths.count(); ++group)
    keys.insert(keys.end(), call.lengths.each[group], group);
  const Integers strays = keys_out_of_range(call.index_type, call.lengths.count());
  for (std::int64_t i = 0; i < 2 * call.spare; ++i) keys.push_back(random.pick(strays));
  random.shuffle(keys);
  if (to_integers(integers(call.index_type, keys)) != keys)
    throw std::logic_error("keys too narrow: " + describe(call));
  return keys;
}

}  // namespace

RaggedInput make_ragged_input(const RaggedCase& call) {
  Random random(call.each.seed);
  const Integers indices = call.by == By::offsets ? call.lengths.offsets(call.spare)
                           : scatters(call.by)    ? scattered_keys(call, random)
                                                  : run_keys(call, random);
  RaggedInput input = {{call.each.in, call.with_features(call.elements())},
                       integers(call.index_type, indices),
                       call.results()};
  // A value in no line is a NaN, if its type has one, so that reading it shows.
  std::ranges::fill(input.values.bytes, std::byte{0xff});
  for (const auto& places : members_of(call.by, input.indices, input.results)) {
    if (places.empty()) continue;
    Case line = call.line(std::ssize(places));
    line.seed = random.bits();
    input.values.set_rows(places, make_input(line));
  }
  return input;
}

}  // namespace treefold::test
