// The CPU as a back end: picks the kernels for a job's family and the processor's instruction set.
#include "backend.hpp"

#include <cstring>
#include <memory>

#include "cpu/kernels.hpp"
#include "cpu/key_passes.hpp"
#include "cpu/processor.hpp"
#include "devices.hpp"
#include "treefold/cpu/parallel.hpp"
#include "treefold/cpu/scratch.hpp"
#include "treefold/cpu/segment_plan.hpp"

namespace treefold {
namespace detail::cpu {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, InstructionSet set) : threads_(threads), set_(set) {}

  [[nodiscard]] std::string name() const override { return "cpu"; }
  [[nodiscard]] Space space() const override { return Space::host; }
  [[nodiscard]] int threads() const { return threads_; }

  void reduce(const Job& job, const Lines& lines) const override {
    visit_kernels<Algorithm::reduce>(job, [&]<InstructionSet set, Family family> {
      if constexpr (has_reduction(family)) reduce_builtin<set, family>(job, lines, threads_);
    });
  }

  void scan(const Job& job, const Lines& lines, ScanKind kind) const override {
    visit_kernels<Algorithm::scan>(job, [&]<InstructionSet set, Family family> {
      if constexpr (has_scan(family)) scan_builtin<set, family>(job, lines, kind, threads_);
    });
  }

  void axpby(const Axpby& call) const override {
    visit_set([&]<InstructionSet set> { axpby_builtin<set>(call, threads_); });
  }

  void reduce_segments(const Job& job, const Segments& segments) const override {
    visit_kernels<Algorithm::reduce>(job, [&]<InstructionSet set, Family family> {
      if constexpr (has_reduction(family)) reduce_builtin<set, family>(job, segments, threads_);
    });
  }

  void scan_segments(const Job& job, const Segments& segments, ScanKind kind) const override {
    visit_kernels<Algorithm::scan>(job, [&]<InstructionSet set, Family family> {
      if constexpr (has_reduction(family) && has_scan(family))
        scan_builtin<set, family>(job, segments, kind, threads_);
    });
  }

  void find_runs(const RunSearch& search) const override { cpu::find_runs(search, threads_); }
  void sort_keys(const KeySort& sort) const override { cpu::sort_keys(sort, threads_); }

  // Sharing segments out takes only a few searches of the offsets, so there is nothing to keep.
  [[nodiscard]] Schedule schedule(const Segments& segments, DType /*working*/,
                                  const Keep& /*keep*/) const override {
    check_offsets(segments, threads_);
    return {};
  }

  // A call is done when it returns.
  void wait() const override {}

  [[nodiscard]] void* allocate(std::size_t bytes) const override { return cpu::allocate(bytes); }
  void release(void* memory) const noexcept override { cpu::release(memory); }
  void with_temporary(std::size_t bytes, const std::function<void(void*)>& queue) const override {
    Scratch<std::byte> memory(static_cast<std::int64_t>(bytes));
    queue(memory.data());
  }
  void copy_from_host(void* destination, const void* source, std::size_t bytes) const override {
    std::memmove(destination, source, bytes);
  }
  void copy_to_host(void* destination, const void* source, std::size_t bytes) const override {
    std::memmove(destination, source, bytes);
  }

 private:
  template <bool built_for_avx512 = false, class Visitor>
  void visit_set(const Visitor& visitor) const {
#ifdef TREEFOLD_HAS_AVX_KERNELS
    if constexpr (built_for_avx512) {
      if (set_ == InstructionSet::avx512) return visitor.template operator()<InstructionSet::avx512>();
    }
    if (set_ != InstructionSet::baseline) return visitor.template operator()<InstructionSet::avx2>();
#endif
    visitor.template operator()<InstructionSet::baseline>();
  }

  template <Algorithm algorithm, class Visitor>
  void visit_kernels(const Job& job, const Visitor& visitor) const {
    visit_family(job.family, [&]<Family family>(FamilyTag<family>) {
      constexpr bool built_for_avx512 =
          algorithm == Algorithm::scan && (family == Family::sum || family == Family::recurrence);
      visit_set<built_for_avx512>([&]<InstructionSet set> { visitor.template operator()<set, family>(); });
    });
  }

  int threads_;
  [[maybe_unused]] InstructionSet set_;
};

}  // namespace

int thread_limit(const Executor& executor) {
  return dynamic_cast<const CpuBackend&>(executor.backend()).threads();
}

}  // namespace detail::cpu

Device detail::cpu_device() { return {"cpu", true, cpu::describe_processor()}; }

CpuExecutor on_cpu(const CpuOptions& options) {
  using namespace detail::cpu;
  check_thread_limit(options.threads);
  return CpuExecutor(
      std::make_shared<CpuBackend>(options.threads, checked_instruction_set(options.instruction_set)));
}

}  // namespace treefold
