#include "support/lengths.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/random.hpp"

namespace treefold::test {
namespace {

std::string named(const std::string& function, std::initializer_list<std::int64_t> arguments) {
  std::string text;
  for (const std::int64_t argument : arguments) text += (text.empty() ? "" : ", ") + std::to_string(argument);
  return function + '(' + text + ')';
}

}  // namespace

Lengths::Lengths(std::initializer_list<std::int64_t> listed) : name(named("", listed)), each(listed) {}

Lengths::Lengths(std::string title, std::vector<std::int64_t> lengths)
    : name(std::move(title)), each(std::move(lengths)) {}

std::int64_t Lengths::total() const { return std::accumulate(each.begin(), each.end(), std::int64_t{0}); }

std::vector<std::int64_t> Lengths::offsets(std::int64_t first) const {
  std::vector<std::int64_t> starts = {first};
  for (const std::int64_t length : each) starts.push_back(starts.back() + length);
  return starts;
}

Lengths operator+(Lengths earlier, const Lengths& later) {
  earlier.name += " + " + later.name;
  earlier.each.insert(earlier.each.end(), later.each.begin(), later.each.end());
  return earlier;
}

Lengths repeated(std::int64_t length, std::int64_t times) {
  return {named("repeated", {length, times}), std::vector(times, length)};
}

Lengths every_length(std::int64_t shortest, std::int64_t longest) {
  std::vector<std::int64_t> each(longest - shortest + 1);
  std::iota(each.begin(), each.end(), shortest);
  return {named("every_length", {shortest, longest}), each};
}

Lengths uniform_lengths(std::int64_t lines, std::int64_t shortest, std::int64_t longest, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::int64_t> each(lines);
  for (std::int64_t& length : each) length = random.between(shortest, longest);
  return {named("uniform_lengths", {lines, shortest, longest, static_cast<std::int64_t>(seed)}), each};
}

Lengths power_law(std::int64_t lines, std::int64_t longest, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::int64_t> each(lines);
  for (std::int64_t& length : each)
    length = std::min(static_cast<std::int64_t>(1 / (1 - random.unit())) - 1, longest);
  return {named("power_law", {lines, longest, static_cast<std::int64_t>(seed)}), each};
}

Lengths around_powers(std::int64_t lowest, std::int64_t highest) {
  std::vector<std::int64_t> each;
  for (std::int64_t power = lowest; power <= highest; power *= 2)
    each.insert(each.end(), {power, power + 1, power - 1});
  return {named("around_powers", {lowest, highest}), each};
}

Lengths shuffled(Lengths lengths, std::uint64_t seed) {
  Random(seed).shuffle(lengths.each);
  lengths.name = "shuffled(" + lengths.name + ", " + std::to_string(seed) + ')';
  return lengths;
}

Lengths short_mix(std::uint64_t seed) {
  return shuffled({0, 0, 1, 1, 2, 2, 3, 5, 8, 13, 17, 32, 33, 70, 130, 300, 1100}, seed);
}

std::vector<Lengths> length_mixes() {
  return {every_length(0, 70),
          shuffled(every_length(0, 70) + every_length(0, 70)),
          around_powers(2, 4096),
          shuffled(around_powers(2, 4096), 2),
          repeated(1, 5000),
          uniform_lengths(4000, 0, 3),
          uniform_lengths(600, 5, 40),
          uniform_lengths(80, 100, 600),
          repeated(0, 3000) + Lengths{5} + repeated(0, 5000) + Lengths{2500} + repeated(0, 1023) +
              Lengths{1} + repeated(0, 2100),
          repeated(32, 70) + repeated(256, 9) + repeated(512, 5) + repeated(1024, 5) + repeated(2048, 2),
          repeated(255, 9) + repeated(511, 5) + repeated(1023, 5),
          uniform_lengths(12, 1000, 5000),
          uniform_lengths(300, 0, 2) + Lengths{9001, 1, 0, 1} + Lengths{8193} + uniform_lengths(300, 1, 2) +
              Lengths{1025},
          Lengths{3, 33'000, 0, 34'900, 2},
          power_law(3000, 20'000),
          power_law(3000, 20'000, 2)};
}

}  // namespace treefold::test
