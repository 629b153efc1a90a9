#include "opencl/contract.hpp"

#include "treefold/core/message.hpp"
#include "treefold/plan/user_source.hpp"

namespace treefold::detail::opencl {
namespace {

struct Needs {
  std::string_view operation;
  DType type;  // for the message
  bool float64 = false;
  bool float32_arithmetic = false;
  bool float32_division = false;
  bool float64_division = false;  // of a float32, where float32's own would do for different bits
};

bool is_double(DType type) { return real_part(type) == DType::float64; }
bool is_single(DType type) { return category(type) >= Category::real && !is_double(type); }

std::string_view shortcoming(const DeviceFacts& device, const Needs& needs) {
  if (needs.float32_arithmetic && !device.rounds_to_nearest) return "it does not round float32 to nearest";
  if (needs.float32_arithmetic && !device.keeps_subnormals) return "it flushes float32 subnormals to zero";
  if (needs.float64_division && !device.has_float64) return "it has no float64 to divide in";
  if (needs.float32_division && !device.rounds_division_exactly && !device.has_float64)
    return "it does not round float32 division and square roots correctly";
  return {};
}

void check_needs(const DeviceFacts& device, DifferentBits different_bits, const Needs& needs) {
  if (needs.float64 && !device.has_float64) {
    throw Refusal(join(device.name, " (", device.model, ") cannot run ", needs.operation, " in ", needs.type,
                       ", since it has no float64"));
  }
  const std::string_view reason = shortcoming(device, needs);
  if (reason.empty() || different_bits == DifferentBits::accepted) return;
  throw Refusal(join(device.name, " (", device.model, ") cannot give the bits of ", needs.operation, " in ",
                     needs.type, ", since ", reason, "; accept different bits to run it anyway"));
}

std::string_view name_of(const Job& job) {
  if (job.family == Family::dot) return "dot or matvec";
  return job.family == Family::recurrence ? "linear_recurrence" : name(job.asked);
}

// A user's code rounds as it likes, but its arrays' types must exist.
void check_users_types(const DeviceFacts& device, const UserSource& source) {
  for (const SourceType& type : {source.value, source.result, source.inputs[0], source.inputs[1]}) {
    if (type.dtype && is_double(*type.dtype))
      check_needs(device, DifferentBits::refused, {"your own code", *type.dtype, true});
  }
}

}  // namespace

DType working_type(const Job& job) {
  return job.op == Op::count ? DType::boolean : working_dtype(job.op, job.in_type, job.out_type);
}

void check_contract(const DeviceFacts& device, DifferentBits different_bits, const Job& job) {
  if (job.source != nullptr) {
    check_users_types(device, *job.source);
    if (job.source->op) return;
  }
  const DType working = working_type(job);
  Needs needs = {name_of(job), working, is_double(working)};
  // A comparison looks only at bits, but even a conversion to float64 may flush.
  const bool widens =
      needs.float64 && (is_single(job.in_type) || (job.in2 != nullptr && is_single(job.in2_type)));
  needs.float32_arithmetic = widens || (is_single(working) && !compares(job.op));
  needs.float32_division = is_single(working) && (job.op == Op::norm || job.op == Op::logsumexp);
  needs.float64_division = averages(job.op);
  check_needs(device, different_bits, needs);
}

void check_contract(const DeviceFacts& device, DifferentBits different_bits, const Axpby& call) {
  const DType working = working_dtype(Op::sum, call.x_type, call.y_type);
  Needs needs = {"axpby", working, is_double(working), is_single(working) || is_single(call.x_type)};
  for (const Quotient& factor : {call.alpha, call.beta}) {
    needs.float32_division |= factor.divides && is_single(working);
    for (const Number& number : {factor.numerator, factor.denominator}) {
      if (number.in_array == nullptr) continue;
      needs.float32_arithmetic |= is_single(number.dtype);
      if (is_double(number.dtype))
        check_needs(device, different_bits, {"axpby with a factor", number.dtype, true});
    }
  }
  check_needs(device, different_bits, needs);
}

}  // namespace treefold::detail::opencl
