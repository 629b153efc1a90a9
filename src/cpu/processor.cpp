#include "cpu/processor.hpp"

#ifdef TREEFOLD_HAS_AVX_KERNELS
#include <cpuid.h>
#endif

#include <fstream>

#include "treefold/core/message.hpp"
#include "treefold/cpu/parallel.hpp"
#include "treefold/cpu/tuning.hpp"

namespace treefold::detail::cpu {
namespace {

InstructionSet detect_widest() {
#ifdef TREEFOLD_HAS_AVX_KERNELS
  unsigned ignored = 0;
  unsigned features = 0;
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || __get_cpuid(1, &ignored, &ignored, &features, &ignored) == 0 ||
      (features & bit_F16C) == 0)
    return InstructionSet::baseline;
  // The kernels do not use VBMI2. It leaves out the Xeons before Ice Lake, which slow their clocks for
  // AVX-512.
  const bool has_avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
  return has_avx512 ? InstructionSet::avx512 : InstructionSet::avx2;
#else
  return InstructionSet::baseline;
#endif
}

InstructionSet widest() {
  static const InstructionSet found = detect_widest();
  return found;
}

bool is_zen_5_or_later() noexcept {
#ifdef TREEFOLD_HAS_AVX_KERNELS
  unsigned signature = 0;
  unsigned ignored = 0;
  __builtin_cpu_init();
  if (!__builtin_cpu_is("amd") || __get_cpuid(1, &signature, &ignored, &ignored, &ignored) == 0) return false;
  constexpr unsigned zen_5_family = 0x1A;
  const unsigned base_family = (signature >> 8) & 0xF;
  const unsigned extended_family = (signature >> 20) & 0xFF;
  return base_family + extended_family >= zen_5_family;
#else
  return false;
#endif
}

std::string model_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "processor";
}

}  // namespace

const ReadOrder fastest_read_order =
    is_zen_5_or_later() ? ReadOrder::one_prefetched_stream : ReadOrder::pages_side_by_side;

// Twice the last-level cache that eight cores share.
const std::int64_t smallest_result_past_caches = is_zen_5_or_later() ? 64 << 20 : INT64_MAX;

InstructionSet checked_instruction_set(InstructionSet wanted) {
  switch (wanted) {
    case InstructionSet::best: return widest();
    case InstructionSet::baseline: return wanted;
    case InstructionSet::avx2:
      if (widest() >= wanted) return wanted;
      fail(ErrorKind::device, "cpu: instruction_set is avx2, but this processor lacks AVX2 or F16C");
    case InstructionSet::avx512:
      if (widest() >= wanted) return wanted;
      fail(ErrorKind::device,
           "cpu: instruction_set is avx512, but this processor lacks AVX-512 VL, DQ, BW or VBMI2");
  }
  fail(ErrorKind::value, "cpu: instruction_set has the unknown value ", static_cast<int>(wanted));
}

std::string describe_processor() {
  const int threads = usable_threads(0);
  return join(model_name(), ", ", threads, threads == 1 ? " thread, " : " threads, ",
              widest() == InstructionSet::avx512 ? "AVX-512"
              : widest() == InstructionSet::avx2 ? "AVX2"
                                                 : "baseline instructions");
}

}  // namespace treefold::detail::cpu
