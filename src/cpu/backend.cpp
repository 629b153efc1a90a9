#include "backend.hpp"

#include <cstdlib>
#include <cstring>

#include "builtin.hpp"
#include "devices.hpp"
#include "message.hpp"
#include "treefold/cpu/run.hpp"

namespace treefold {
namespace detail {
namespace {

template <class Visitor>
void visit_any_operator(const Job& job, Visitor visitor) {
  switch (family_of(job.op)) {
    case Family::sum: return visit_operator<Family::sum>(job, visitor);
    case Family::product: return visit_operator<Family::product>(job, visitor);
    case Family::extremum: return visit_operator<Family::extremum>(job, visitor);
    case Family::arg_extremum: return visit_operator<Family::arg_extremum>(job, visitor);
    case Family::truth: return visit_operator<Family::truth>(job, visitor);
  }
}

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "cpu"; }
  [[nodiscard]] Space space() const override { return Space::host; }
  void reduce(const Job& job, const Lines& lines) const override {
    visit_any_operator(job, [&](const auto& op) { cpu::reduce_lines(converting_task(job, op), lines, 1); });
  }
  void scan(const Job& job, const Lines& lines, ScanKind kind) const override {
    visit_any_operator(job,
                       [&](const auto& op) { cpu::scan_lines(converting_task(job, op), lines, kind, 1); });
  }
  void wait() const override {}
  [[nodiscard]] void* allocate(std::size_t bytes) const override {
    void* memory = nullptr;
    if (posix_memalign(&memory, 64, bytes) != 0)
      fail(ErrorKind::memory, "cpu: cannot allocate ", bytes, " bytes");
    return memory;
  }
  void release(void* memory) const noexcept override { std::free(memory); }
  void copy_from_host(void* destination, const void* source, std::size_t bytes) const override {
    std::memcpy(destination, source, bytes);
  }
  void copy_to_host(void* destination, const void* source, std::size_t bytes) const override {
    std::memcpy(destination, source, bytes);
  }
};

}  // namespace

Device cpu_device() { return {"cpu", true, "this processor"}; }

}  // namespace detail

CpuExecutor on_cpu(const CpuOptions& options) {
  if (options.threads < 0)
    detail::fail(ErrorKind::value, "on_cpu: threads is ", options.threads, ", but must be 0 (all) or more");
  return CpuExecutor(std::make_shared<detail::CpuBackend>());
}

}  // namespace treefold
