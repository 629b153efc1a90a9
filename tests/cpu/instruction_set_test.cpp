#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <set>
#include <string>
#include <string_view>

#include "treefold/treefold.hpp"

namespace treefold::test {
namespace {

TEST(CpuInstructionSet, AnUnknownOneIsRefused) {
  EXPECT_THROW(on_cpu({.instruction_set = static_cast<InstructionSet>(99)}), Error);
}

TEST(CpuInstructionSet, Avx2IsThereOnlyIfTheProcessorHasIt) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    EXPECT_NO_THROW(on_cpu({.instruction_set = InstructionSet::avx2}));
    return;
  }
#endif
  EXPECT_THROW(on_cpu({.instruction_set = InstructionSet::avx2}), Error);
}

TEST(CpuInstructionSet, Avx512IsThereOnlyIfTheProcessorHasIt) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vbmi2")) {
    EXPECT_NO_THROW(on_cpu({.instruction_set = InstructionSet::avx512}));
    return;
  }
#endif
  EXPECT_THROW(on_cpu({.instruction_set = InstructionSet::avx512}), Error);
}

#if defined(__x86_64__) && !defined(__AVX__)
// The mangled names of the library's functions that hold an instruction that `is_sought`.
std::set<std::string> functions_with(bool (*is_sought)(std::string_view line)) {
  // NOLINTNEXTLINE(bugprone-command-processor): the build fixes the command
  std::FILE* listing = popen("'" TREEFOLD_OBJDUMP "' -d --insn-width=15 '" TREEFOLD_LIBRARY "'", "r");
  if (listing == nullptr) return {};
  std::set<std::string> found;
  std::string function;
  for (std::array<char, 8192> text{}; std::fgets(text.data(), text.size(), listing) != nullptr;) {
    const std::string_view line = text.data();
    if (line.ends_with(">:\n")) function = line.substr(line.find('<'));
    if (is_sought(line)) found.insert(function);
  }
  EXPECT_EQ(pclose(listing), 0);
  return found;
}

// Any other function may be one that the baseline kernels share, and would crash an older processor.
TEST(CpuInstructionSet, AvxCodeStaysInItsOwnNamespace) {
  const std::set<std::string> functions =
      functions_with([](std::string_view line) { return line.find("\tv") != std::string_view::npos; });
  EXPECT_FALSE(functions.empty());
  for (const std::string& function : functions)
    EXPECT_NE(function.find("builtin_avx"), std::string::npos) << function;
}

TEST(CpuInstructionSet, Avx512CodeStaysInItsOwnNamespace) {
  const std::set<std::string> functions = functions_with([](std::string_view line) {
    // In 64-bit code, only its instructions start with the byte 0x62, and only its masks' with a "k".
    return line.find(":\t62 ") != std::string_view::npos || line.find("\tk") != std::string_view::npos;
  });
  EXPECT_FALSE(functions.empty());
  for (const std::string& function : functions)
    EXPECT_NE(function.find("builtin_avx512"), std::string::npos) << function;
}
#endif

}  // namespace
}  // namespace treefold::test
