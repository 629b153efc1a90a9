// What a Computation promises the interpreter, beside its results.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "samples.hpp"

namespace treefold::check::test {
namespace {

constexpr std::size_t few = 8 * warp_size;

// Spread over the edge values and the random ones.
Columns few_samples(const Form& form) {
  const Columns& samples = samples_for(form);
  Columns chosen(samples.size(), Column(few));
  for (std::size_t input = 0; input < samples.size(); ++input) {
    for (std::size_t index = 0; index < few; ++index) {
      chosen[input][index] = samples[input][index * (samples[input].size() / few - 1)];
    }
  }
  return chosen;
}

template <class Check>
void for_each_form(const Check& check) {
  for (const Form& form : all_forms()) {
    SCOPED_TRACE(form.name);
    if (const std::optional<Computation> computation = form.find()) {
      check(form, *computation);
    } else {
      ADD_FAILURE() << "unknown";
    }
  }
}

// For each output and sample, the bits that change when one bit of an input does.
Columns changes(const Form& form, Columns inputs, const Columns& results, int input, int bit) {
  for (std::uint64_t& value : inputs[input]) value ^= std::uint64_t{1} << bit;
  Columns changed = compute(form, inputs);
  for (std::size_t output = 0; output < results.size(); ++output) {
    std::ranges::transform(changed[output], results[output], changed[output].begin(), std::bit_xor{});
  }
  return changed;
}

// `allowed(bit)` masks the bits of a result that an input's bit may change.
template <class Allowed>
void expect_changes_within(const Form& form, const Allowed& allowed) {
  const Columns inputs = few_samples(form);
  const Columns results = compute(form, inputs);
  for (int input = 0; input < std::ssize(inputs); ++input) {
    for (int bit = 0; bit < bits_of(form.inputs[input].type); ++bit) {
      std::uint64_t changed = 0;
      for (const Column& column : changes(form, inputs, results, input, bit)) {
        for (const std::uint64_t bits : column) changed |= bits;
      }
      ASSERT_EQ(changed & ~allowed(bit), 0U) << "bit " << bit << " of input " << input;
    }
  }
}

TEST(Contract, OperandsAreAsInTheText) {
  for_each_form([](const Form& form, const Computation& computation) {
    ASSERT_EQ(computation.outputs, std::ssize(form.outputs));
    ASSERT_EQ(computation.inputs, std::ssize(form.inputs));
    EXPECT_EQ(computation.reads_carry, form.inputs.back().kind == Operand::Kind::carry);
    EXPECT_EQ(computation.writes_carry, form.outputs.back().kind == Operand::Kind::carry);
    EXPECT_EQ(computation.steering >> computation.inputs, 0);
    for (int input = 0; input < computation.inputs; ++input) {
      EXPECT_EQ(bits_of(computation.input_types[input]), bits_of(form.inputs[input].type));
      EXPECT_EQ(is_float(computation.input_types[input]), is_float(form.inputs[input].type));
    }
  });
}

TEST(Contract, OnlyTheGivenLanesAreWrittenEvenOverTheInputs) {
  for_each_form([](const Form& form, const Computation& computation) {
    const Columns inputs = few_samples(form);
    const Columns expected = compute(form, inputs);
    std::size_t first = 0;
    for (const Lanes lanes :
         {all_lanes, 0U, 1U, 0x80000000U, 0x5a5aa5a5U, ~0x5a5aa5a5U, all_lanes, all_lanes}) {
      std::array<Row, most_operands> rows{};
      for (int input = 0; input < computation.inputs; ++input) {
        std::copy_n(&inputs[input][first], warp_size, rows[input].begin());
      }
      const std::array<Row, most_operands> before = rows;
      computation.run({{&rows[0], &rows[1], &rows[2], &rows[3]}, {&rows[0], &rows[1], &rows[2], &rows[3]}},
                      lanes, computation.options);
      for (int row = 0; row < most_operands; ++row) {
        for (int lane = 0; lane < warp_size; ++lane) {
          if (row < computation.outputs && has_lane(lanes, lane)) {
            ASSERT_EQ(rows[row][lane] & low_bits(bits_of(form.outputs[row].type)),
                      expected[row][first + lane]);
          } else {
            ASSERT_EQ(rows[row][lane], before[row][lane]);
          }
        }
      }
      first += warp_size;
    }
  });
}

TEST(Contract, BitwiseResultsFollowFromOneBitOfEachInput) {
  for_each_form([](const Form& form, const Computation& computation) {
    if (computation.spread != Spread::bitwise) return;
    const Columns inputs = few_samples(form);
    const Columns results = compute(form, inputs);
    for (int input = 0; input < computation.inputs; ++input) {
      if ((computation.steering >> input & 1) != 0) continue;
      Columns reached(results.size(), Column(few));
      std::uint64_t reached_twice = 0;
      for (int bit = 0; bit < bits_of(form.inputs[input].type); ++bit) {
        const Columns changed = changes(form, inputs, results, input, bit);
        for (std::size_t output = 0; output < results.size(); ++output) {
          for (std::size_t sample = 0; sample < few; ++sample) {
            reached_twice |= reached[output][sample] & changed[output][sample];
            reached[output][sample] |= changed[output][sample];
          }
        }
      }
      EXPECT_EQ(reached_twice, 0U) << "input " << input;
    }
  });
}

TEST(Contract, UpwardResultsKeepTheirLowerBits) {
  for_each_form([](const Form& form, const Computation& computation) {
    if (computation.spread != Spread::upward) return;
    expect_changes_within(form, [](int bit) { return ~low_bits(bit); });
  });
}

TEST(Contract, HalvesStayApart) {
  for_each_form([](const Form& form, const Computation& computation) {
    if (computation.spread != Spread::halves) return;
    expect_changes_within(form, [](int bit) { return low_bits(16) << bit / 16 * 16; });
  });
}

TEST(Contract, AZeroFactorHidesTheOther) {
  for_each_form([](const Form& form, const Computation& computation) {
    if (computation.spread != Spread::product) return;
    Columns both_zero = few_samples(form);
    both_zero[0] = both_zero[1] = Column(few);
    for (const int factor : {0, 1}) {
      Columns one_zero = few_samples(form);
      one_zero[factor] = Column(few);
      EXPECT_TRUE(compute(form, one_zero) == compute(form, both_zero));
    }
  });
}

}  // namespace
}  // namespace treefold::check::test
