// The results of every form, against a GPU's.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "digests.hpp"
#include "gpu.hpp"
#include "tolerances.hpp"

namespace treefold::check::test {
namespace {

void compare(const Form& form, const Columns& theirs) {
  constexpr int most_shown = 3;
  const Columns& inputs = samples_for(form);
  const Columns ours = compute(form, inputs);
  const bool approximate = form.is_approximate();
  int shown = 0;
  for (std::size_t output = 0; output < ours.size(); ++output) {
    for (std::size_t sample = 0; sample < ours[output].size() && shown < most_shown; ++sample) {
      if (ours[output][sample] == theirs[output][sample]) continue;
      if (approximate && are_close(form, inputs[0][sample], ours[0][sample], theirs[0][sample])) continue;
      ADD_FAILURE() << form.name << " of " << describe(form.inputs, inputs, sample) << " gives "
                    << describe(form.outputs, ours, sample) << ", but the GPU gives "
                    << describe(form.outputs, theirs, sample);
      ++shown;
    }
  }
}

TEST(Results, AreThoseOfTheGpu) {
  const std::optional<std::string> gpu = usable_gpu();
  if (!gpu) GTEST_SKIP() << "There is no GPU of compute capability 9.0 or later.";
  Digests digests;
  std::size_t samples = 0;
  run_on_gpu(all_forms(), [&](const Form& form, const Columns& theirs) {
    compare(form, theirs);
    samples += theirs[0].size();
    if (!form.is_approximate()) digests[form.name] = digest_of(theirs);
  });
  std::cout << "Compared " << all_forms().size() << " forms on " << samples << " samples with an " << *gpu
            << '\n';
  if (const char* path = std::getenv("TREEFOLD_RECORD_DIGESTS")) write_digests(path, *gpu, digests);
}

TEST(Results, AreThoseRecordedFromAGpu) {
  Digests recorded = recorded_digests();
  std::size_t exact_forms = 0;
  for (const Form& form : all_forms()) {
    if (form.is_approximate()) continue;
    EXPECT_EQ(digest_of(compute(form, samples_for(form))), recorded[form.name]) << form.name;
    ++exact_forms;
  }
  EXPECT_EQ(recorded.size(), exact_forms);
}

Form one_form(const std::string& line) { return expand_forms(line)[0]; }

std::uint64_t result_of(const std::string& line, const std::vector<std::uint64_t>& operands) {
  Columns inputs;
  for (const std::uint64_t operand : operands) inputs.emplace_back(warp_size, operand);
  return compute(one_form(line), inputs)[0][0];
}

// The digests leave the approximations out.
TEST(Results, OfApproximationsAreRightWhereTheyAreKnown) {
  struct Case {
    const char* form;
    std::vector<std::uint64_t> operands;
    std::uint64_t result;
  };
  const std::vector<Case> cases{
      {"rcp.approx.f32 A = A", {0x40800000}, 0x3e800000},
      {"rcp.approx.ftz.f32 A = A", {0x80400000}, 0xff800000},
      {"sqrt.approx.f32 A = A", {0x41100000}, 0x40400000},
      {"sqrt.approx.f32 A = A", {0xbf800000}, 0x7fffffff},
      {"rsqrt.approx.f32 A = A", {0x40800000}, 0x3f000000},
      {"sin.approx.f32 A = A", {0x3f800000}, 0x3f576aa4},
      {"cos.approx.f32 A = A", {0x3f800000}, 0x3f0a5140},
      {"lg2.approx.f32 A = A", {0x41000000}, 0x40400000},
      {"lg2.approx.f32 A = A", {0x80000000}, 0xff800000},
      {"ex2.approx.f32 A = A", {0x40400000}, 0x41000000},
      {"ex2.approx.f16x2 A = A", {0xfc004200}, 0x00004800},
      {"tanh.approx.f32 A = A", {0xff800000}, 0xbf800000},
      {"div.full.f32 A = A A", {0x7f000000, 0x7f000000}, 0x3f800000},
      {"div.approx.f32 A = A A", {0x7f000000, 0x7f000000}, 0},
      {"div.approx.f32 A = A A", {0x3f800000, 0x7fc00000}, 0x7fffffff},
      {"rcp.approx.ftz.f64 A = A", {0x40080000ffffffff}, 0x3fd5555500000000},
      {"rsqrt.approx.ftz.f64 A = A", {0xbff0000000000000}, 0x7fffffff00000000},
      {"rsqrt.approx.f64 A = A", {0x4010000000000000}, 0x3fe0000000000000},
  };
  for (const Case& known : cases)
    EXPECT_EQ(result_of(known.form, known.operands), known.result) << known.form;
}

// The next three have forms of sm_100, which PTX defines by forms that are recorded.
Column results_of(const std::string& line, const Columns& inputs) {
  return compute(one_form(line), inputs)[0];
}

std::string name_with(const Form& form, const std::string& from, const std::string& to) {
  return std::string(form.name).replace(form.name.find(from), from.size(), to);
}

TEST(Results, OfPairsOfF32AreThoseOfEach) {
  for (const Form& single : expand_forms("{add,sub,mul}{,.rz,.rm.ftz}.f32 f32 = f32 f32\n"
                                         "fma.{rn,rp.ftz}.f32 f32 = f32 f32 f32")) {
    const Columns& samples = samples_for(single);
    const auto paired = [](const Column& column) {
      Column pairs(column.size());
      std::transform(column.begin(), column.end(), column.rbegin(), pairs.begin(),
                     [](std::uint64_t low, std::uint64_t high) { return high << 32 | (low & low_bits(32)); });
      return pairs;
    };
    Columns inputs(samples.size());
    std::ranges::transform(samples, inputs.begin(), paired);
    EXPECT_TRUE(results_of(name_with(single, ".f32 f32", ".f32x2 b64"), inputs) ==
                paired(compute(single, samples)[0]))
        << single.name;
  }
}

TEST(Results, OfMixedPrecisionAreThoseOfConvertingFirst) {
  for (const Form& form : expand_forms("{add,sub}{,.rz,.rm.sat}.f32.{f16,bf16} A = B A\n"
                                       "fma.{rn,rp.sat}.f32.{f16,bf16} A = B B A")) {
    const std::string narrow = form.mnemonic.substr(form.mnemonic.rfind('.'));
    Columns widened = samples_for(form);
    for (std::size_t index = 0; index + 1 < widened.size(); ++index) {
      widened[index] = results_of("cvt.f32" + narrow + " A = B", {widened[index]});
    }
    EXPECT_TRUE(compute(form, samples_for(form))[0] == results_of(name_with(form, narrow, ""), widened))
        << form.name;
  }
}

TEST(Results, OfAnExtremeOfThreeAreThoseOfTwoSteps) {
  for (const Form& form : expand_forms("{min,max}{,.ftz}{,.NaN}.f32 A = A A A")) {
    const auto in_steps = [&](const Columns& inputs) {
      const std::string step = form.mnemonic + " A = A A";
      return results_of(step, {results_of(step, {inputs[0], inputs[1]}), inputs[2]});
    };
    const Columns& inputs = samples_for(form);
    Columns magnitudes;
    for (const Column& input : inputs) magnitudes.push_back(results_of("abs.f32 A = A", {input}));
    EXPECT_TRUE(compute(form, inputs)[0] == in_steps(inputs)) << form.name;
    EXPECT_TRUE(results_of(name_with(form, ".f32", ".abs.f32"), inputs) == in_steps(magnitudes)) << form.name;
  }
}

}  // namespace
}  // namespace treefold::check::test
