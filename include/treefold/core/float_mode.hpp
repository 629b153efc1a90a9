// The floating-point mode that the contract needs, whatever mode the thread was in.
#pragma once

#include <cstdint>

#if !defined(__x86_64__)
#include <cfenv>
#endif

namespace treefold::detail {

// While one lives, the thread rounds to nearest, keeps subnormals and traps on nothing.
class StandardFloatMode {
 public:
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

#if defined(__x86_64__)
  // The memory clobbers keep the loads and stores of the work, and so its arithmetic, inside the scope.
  StandardFloatMode() {
    asm volatile("stmxcsr %0" : "=m"(saved_) : : "memory");
    if (differs()) asm volatile("ldmxcsr %0" : : "m"(standard) : "memory");
  }
  ~StandardFloatMode() {
    if (differs()) asm volatile("ldmxcsr %0" : : "m"(saved_) : "memory");
  }

 private:
  static constexpr std::uint32_t standard = 0x1f80;
  static constexpr std::uint32_t status_flags = 0x3f;
  [[nodiscard]] bool differs() const { return (saved_ & ~status_flags) != standard; }

  std::uint32_t saved_ = 0;
#else
  StandardFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace treefold::detail
