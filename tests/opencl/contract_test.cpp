// What is refused on a device that lacks something.
#include "opencl/contract.hpp"

#include "fixture.hpp"
#include "opencl/dispatch.hpp"

namespace treefold::test {
namespace {

using namespace detail::opencl;

// The reason for a refusal, or "".
template <class Call>
std::string refusal(const DeviceFacts& device, const Call& call,
                    DifferentBits bits = DifferentBits::refused) {
  try {
    check_contract(device, bits, call);
    return "";
  } catch (const Refusal& error) {
    return error.what();
  }
}

detail::Job job(Op op, DType in) { return detail::checked_job("", op, in, result_dtype(op, in), {}); }

DeviceFacts lacking(std::initializer_list<bool DeviceFacts::*> abilities) {
  DeviceFacts device = {.name = "opencl:3", .model = "Abacus", .why_unusable = ""};
  for (const auto ability : abilities) device.*ability = false;
  return device;
}

TEST(Contract, WithNoFloat64) {
  const DeviceFacts device = lacking({&DeviceFacts::has_float64});
  EXPECT_EQ(refusal(device, job(Op::sum, complex128), DifferentBits::accepted),
            "opencl:3 (Abacus) cannot run sum in complex128, since it has no float64");
  EXPECT_EQ(refusal(device, job(Op::var, float32)),
            "opencl:3 (Abacus) cannot give the bits of var in float32, since it has no float64 to divide in; "
            "accept different bits to run it anyway");
  EXPECT_NE(refusal(device, job(Op::mean, int8), DifferentBits::accepted), "");
  EXPECT_EQ(refusal(device, job(Op::mean, float16), DifferentBits::accepted), "");
  for (const Op op : {Op::sum, Op::norm, Op::logsumexp, Op::argmax})
    EXPECT_EQ(refusal(device, job(op, float32)), "");
  for (const Op op : {Op::any, Op::count}) EXPECT_EQ(refusal(device, job(op, float64)), "");
}

TEST(Contract, WhereSubnormalsAreFlushedOrRoundingDiffers) {
  for (const auto ability : {&DeviceFacts::keeps_subnormals, &DeviceFacts::rounds_to_nearest}) {
    const DeviceFacts device = lacking({ability});
    for (const DType type : {bfloat16, float32, complex64}) {
      EXPECT_NE(refusal(device, job(Op::prod, type)).find("bits of prod"), std::string::npos);
      EXPECT_EQ(refusal(device, job(Op::prod, type), DifferentBits::accepted), "");
    }
    EXPECT_NE(refusal(device, detail::checked_job("", Op::max, float32, float64, {})), "");
    EXPECT_EQ(refusal(device, job(Op::max, float32)), "");
    EXPECT_EQ(refusal(device, job(Op::sum, float64)), "");
    EXPECT_EQ(refusal(device, job(Op::sum, int32)), "");
  }
}

TEST(Contract, LooseDivisionMattersOnlyWithNoFloat64) {
  const DeviceFacts neither = lacking({&DeviceFacts::rounds_division_exactly, &DeviceFacts::has_float64});
  detail::Axpby update = {{}, {}, nullptr, float32, 1, nullptr, float32, 1, 1};
  EXPECT_EQ(refusal(neither, update), "");
  update.beta.divides = true;
  EXPECT_NE(refusal(neither, update).find("axpby in float32, since it does not round"), std::string::npos);
  for (const Op op : {Op::norm, Op::logsumexp}) {
    EXPECT_NE(refusal(neither, job(op, float32)).find("division"), std::string::npos);
    EXPECT_EQ(refusal(lacking({&DeviceFacts::rounds_division_exactly}), job(op, float32)), "");
  }
}

using EveryDevice = OnOpenCl;

// Tiny values, so that a device that flushed them and did not say so would differ.
TEST_F(EveryDevice, GivesTheBitsOrRefusesBeforeWriting) {
  std::vector<float> values(3001);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1e-37F / static_cast<float>(i + 1);
  for (const Device& listed : devices()) {
    if (!listed.available || !listed.name.starts_with("opencl")) continue;
    const Executor executor = on_device(listed.name);
    const auto in = to_device(executor, values);
    for (const Op op : {Op::sum, Op::min, Op::var, Op::mean, Op::norm, Op::logsumexp}) {
      auto out = to_device(executor, std::vector{7.0F}, {});
      if (refusal(setting_of(executor).queue->facts(), job(op, float32)).empty()) {
        reduce(executor, in, out, op);
        EXPECT_EQ(out.to_vector()[0], reduce<float>(on_cpu(), values, op)) << listed.description << name(op);
        continue;
      }
      expect_error(ErrorKind::device, {listed.name, std::string(name(op))},
                   [&] { reduce(executor, in, out, op); });
      EXPECT_EQ(out.to_vector()[0], 7);
      const Executor lenient = on_device(listed.name, {}, {.accept_different_bits = true});
      const std::vector<float> ordinary = {1, 2, 3, 4};
      EXPECT_NEAR(reduce<float>(lenient, to_device(lenient, ordinary), op),
                  reduce<float>(on_cpu(), ordinary, op), 1e-5);
    }
  }
}

}  // namespace
}  // namespace treefold::test
