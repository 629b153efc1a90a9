#include "cpu/processor.hpp"

#ifdef TREEFOLD_HAS_AVX2_KERNELS
#include <cpuid.h>
#endif

#include <fstream>

#include "treefold/core/message.hpp"
#include "treefold/cpu/parallel.hpp"
#include "treefold/cpu/tuning.hpp"

namespace treefold::detail::cpu {
namespace {

bool detect_avx2() {
#ifdef TREEFOLD_HAS_AVX2_KERNELS
  unsigned ignored = 0;
  unsigned features = 0;
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __get_cpuid(1, &ignored, &ignored, &features, &ignored) != 0 &&
         (features & bit_F16C) != 0;
#else
  return false;
#endif
}

bool has_avx2() {
  static const bool found = detect_avx2();
  return found;
}

bool is_zen_5_or_later() noexcept {
#ifdef TREEFOLD_HAS_AVX2_KERNELS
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

InstructionSet checked_instruction_set(InstructionSet wanted) {
  switch (wanted) {
    case InstructionSet::best: return has_avx2() ? InstructionSet::avx2 : InstructionSet::baseline;
    case InstructionSet::baseline: return wanted;
    case InstructionSet::avx2:
      if (has_avx2()) return wanted;
      fail(ErrorKind::device, "cpu: instruction_set is avx2, but this processor lacks AVX2 or F16C");
  }
  fail(ErrorKind::value, "cpu: instruction_set has the unknown value ", static_cast<int>(wanted));
}

std::string describe_processor() {
  const int threads = usable_threads(0);
  return join(model_name(), ", ", threads, threads == 1 ? " thread, " : " threads, ",
              has_avx2() ? "AVX2" : "baseline instructions");
}

}  // namespace treefold::detail::cpu
