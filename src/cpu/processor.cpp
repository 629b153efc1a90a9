#include "cpu/processor.hpp"

#ifdef TREEFOLD_HAS_AVX2_KERNELS
#include <cpuid.h>
#endif

#include <fstream>

#include "treefold/core/message.hpp"
#include "treefold/cpu/parallel.hpp"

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

std::string model_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "processor";
}

}  // namespace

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
