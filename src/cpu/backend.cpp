// The CPU as a back end: picks the kernels for a job's family and the processor's instruction set.
#include "backend.hpp"

#include <cstring>
#include <memory>

#include "cpu/kernels.hpp"
#include "cpu/processor.hpp"
#include "devices.hpp"
#include "treefold/cpu/parallel.hpp"
#include "treefold/cpu/scratch.hpp"

namespace treefold {
namespace detail::cpu {
namespace {

template <InstructionSet set>
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_(threads) {}

  [[nodiscard]] std::string name() const override { return "cpu"; }
  [[nodiscard]] Space space() const override { return Space::host; }

  void reduce(const Job& job, const Lines& lines) const override {
    switch (family_of(job.op)) {
      case Family::sum: return reduce_builtin<set, Family::sum>(job, lines, threads_);
      case Family::product: return reduce_builtin<set, Family::product>(job, lines, threads_);
      case Family::extremum: return reduce_builtin<set, Family::extremum>(job, lines, threads_);
      case Family::arg_extremum: return reduce_builtin<set, Family::arg_extremum>(job, lines, threads_);
      case Family::truth: return reduce_builtin<set, Family::truth>(job, lines, threads_);
    }
  }

  void scan(const Job& job, const Lines& lines, ScanKind kind) const override {
    switch (family_of(job.op)) {
      case Family::sum: return scan_builtin<set, Family::sum>(job, lines, kind, threads_);
      case Family::product: return scan_builtin<set, Family::product>(job, lines, kind, threads_);
      case Family::extremum: return scan_builtin<set, Family::extremum>(job, lines, kind, threads_);
      case Family::truth: return scan_builtin<set, Family::truth>(job, lines, kind, threads_);
      case Family::arg_extremum: break;  // the checks refuse it
    }
  }

  // A call is done when it returns.
  void wait() const override {}

  [[nodiscard]] void* allocate(std::size_t bytes) const override { return cpu::allocate(bytes); }
  void release(void* memory) const noexcept override { cpu::release(memory); }
  void copy_from_host(void* destination, const void* source, std::size_t bytes) const override {
    std::memmove(destination, source, bytes);
  }
  void copy_to_host(void* destination, const void* source, std::size_t bytes) const override {
    std::memmove(destination, source, bytes);
  }

 private:
  int threads_;
};

std::shared_ptr<const Backend> make_backend(const CpuOptions& options) {
  check_thread_limit(options.threads);
  [[maybe_unused]] const InstructionSet set = checked_instruction_set(options.instruction_set);
#ifdef TREEFOLD_HAS_AVX2_KERNELS
  if (set == InstructionSet::avx2) return std::make_shared<CpuBackend<InstructionSet::avx2>>(options.threads);
#endif
  return std::make_shared<CpuBackend<InstructionSet::baseline>>(options.threads);
}

}  // namespace
}  // namespace detail::cpu

Device detail::cpu_device() { return {"cpu", true, cpu::describe_processor()}; }

CpuExecutor on_cpu(const CpuOptions& options) { return CpuExecutor(detail::cpu::make_backend(options)); }

}  // namespace treefold
