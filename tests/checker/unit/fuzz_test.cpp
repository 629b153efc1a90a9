// Damaged PTX is refused, or runs to some end. It never crashes or hangs the checker.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include "ptx/syntax.hpp"
#include "ptx/tokens.hpp"
#include "rig.hpp"

namespace treefold::check::test {
namespace {

constexpr Trial trial = {.blocks = 2, .threads = 64, .budget = 1'000'000};

std::string sample() {
  std::ostringstream text;
  text << std::ifstream(SAMPLE_PTX).rdbuf();
  return text.str();
}

class Mutator {
 public:
  Mutator(const std::string& text, unsigned seed) : text_(text), random_(seed) {
    for (Tokens tokens(text); !tokens.at_end();) tokens_.push_back(tokens.next());
  }

  // From the end backwards, so that the tokens' places still hold.
  std::string next() {
    std::vector<std::size_t> places(1 + below(3));
    for (std::size_t& place : places) place = below(tokens_.size());
    std::ranges::sort(places, std::greater{});
    std::string text = text_;
    for (const std::size_t place : places) {
      const auto start = static_cast<std::size_t>(tokens_[place].data() - text_.data());
      text.replace(std::min(start, text.size()), tokens_[place].size(), replacement(tokens_[place]));
    }
    if (below(50) == 0) text.resize(below(text.size()));
    return text;
  }

 private:
  std::size_t below(std::size_t end) { return random_() % end; }
  std::string_view any_token() { return tokens_[below(tokens_.size())]; }

  std::string replacement(std::string_view token) {
    constexpr std::array numbers = {
        "0", "-1", "3", "31", "33", "4096", "2147483647", "4294967296", "0x8000000000000000", "1e308"};
    constexpr std::array modifiers = {".v4",     ".b128",  ".u8",    ".f64",   ".pred",
                                      ".shared", ".local", ".param", ".const", ".f16x2"};
    std::string text(token);
    switch (below(8)) {
      case 0: return "";
      case 1: return std::string(any_token());
      case 2: return text.replace(below(text.size()), 1, 1, static_cast<char>(random_()));
      case 3: return numbers[below(numbers.size())];
      case 4:
        return text.substr(0, below(2) == 0 ? text.rfind('.') : text.size()) +
               modifiers[below(modifiers.size())];
      case 5: return "{" + text + ", " + text + "}";
      default: break;
    }
    // One of its own sort mostly parses, and so reaches the machine.
    for (;;) {
      const std::string_view other = any_token();
      if (other.front() == token.front() ||
          (std::isalpha(other.front()) != 0 && std::isalpha(token.front()) != 0))
        return std::string(other);
    }
  }

  const std::string& text_;
  std::vector<std::string_view> tokens_;
  std::mt19937 random_;
};

TEST(Fuzz, TheSampleItselfRunsClean) {
  const Outcome outcome = run_module(sample(), trial);
  EXPECT_EQ(outcome.stop, "");
  EXPECT_EQ(outcome.kinds(), "");
  EXPECT_EQ(outcome.words[0], 2U * (31 * 32 / 2 + 31));
}

// TREEFOLD_FUZZ_ROUNDS asks for a longer run, and is its seed too.
TEST(Fuzz, DamagedPtx) {
  const char* asked = std::getenv("TREEFOLD_FUZZ_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 5000;
  const std::string text = sample();
  Mutator mutator(text, static_cast<unsigned>(rounds));
  int refused = 0;
  int found = 0;
  testing::internal::CaptureStdout();
  for (int round = 0; round < rounds; ++round) {
    try {
      found += run_module(mutator.next(), trial).findings.empty() ? 0 : 1;
    } catch (const UnknownPtx&) {
      ++refused;
    }
  }
  testing::internal::GetCapturedStdout();
  EXPECT_GT(refused, rounds / 10);
  EXPECT_GT(found, rounds / 100) << "too few reach the machine";
}

}  // namespace
}  // namespace treefold::check::test
