// An operator that is neither associative nor commutative, so that its result spells out the whole tree.
#pragma once

#include <cstdint>
#include <optional>

#include "support/random.hpp"
#include "treefold/core/access.hpp"
#include "treefold/core/operators.hpp"
#include "treefold/executor.hpp"
#include "treefold/opencl.hpp"
#include "treefold/plan/lines.hpp"
#include "treefold/plan/task.hpp"

namespace treefold::test {

// Inputs and results are sealed: their low 16 bits check the rest. So an argument that came from neither,
// such as padding or uninitialised memory, is noticed even if the result is then thrown away.
struct Hash {
  using Value = std::uint64_t;
  using Accumulator = std::uint64_t;
  using Output = std::uint64_t;
  static constexpr bool associative = false;
  // What the tests ask for as the result of no elements. It is not sealed, since it must never be combined.
  static constexpr std::uint64_t of_nothing = 0x1de0'0000'0000'0000;

  std::uint32_t* saw_stranger = nullptr;  // set to 1 by an argument that is not sealed

  TREEFOLD_INLINE static std::uint64_t seal(std::uint64_t bits) {
    const std::uint64_t high = bits >> 16;
    return (high << 16) | ((high ^ (high >> 16) ^ (high >> 32) ^ 0x5ea1) & 0xffff);
  }
  TREEFOLD_INLINE static std::uint64_t combine(std::uint64_t earlier, std::uint64_t later) {
    return seal(scramble(3 * earlier + later));
  }

  TREEFOLD_INLINE std::uint64_t enter(std::uint64_t value, std::int64_t /*position*/) const { return value; }
  TREEFOLD_INLINE std::uint64_t operator()(std::uint64_t earlier, std::uint64_t later) const {
    if (seal(earlier) != earlier || seal(later) != later) *saw_stranger = 1;
    return combine(earlier, later);
  }
  TREEFOLD_INLINE std::uint64_t finish(std::uint64_t total) const { return total; }
};

// In OpenCL C it has no pointer to report through, so a stranger spoils the result, which is then one too.
inline OpenClOperator<std::uint64_t> opencl_hash() {
  return {.source = R"(
    ulong seal(ulong bits) {
      const ulong high = bits >> 16;
      return (high << 16) | ((high ^ (high >> 16) ^ (high >> 32) ^ 0x5ea1) & 0xffff);
    }
    ulong combine(ulong earlier, ulong later) {
      if (seal(earlier) != earlier || seal(later) != later) return 0;
      ulong bits = 3 * earlier + later;
      bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9UL;
      bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebUL;
      return seal(bits ^ (bits >> 31));
    })"};
}

using HashTask =
    detail::Task<detail::WithNeutral<Hash>, detail::Load<std::uint64_t>, detail::Store<std::uint64_t>>;

// Scans, or with no kind reduces. Every pointer in the task is a device pointer. Defined in CUDA builds only.
void run_hash_on_cuda(const Executor& executor, const HashTask& task, const detail::Lines& lines,
                      std::optional<detail::ScanKind> kind);

}  // namespace treefold::test
