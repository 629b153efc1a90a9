// A job as the kernels take it, whatever its geometry: its arguments, and the operator's part of the program.
#pragma once

#include <string>
#include <string_view>

#include "opencl/setting.hpp"
#include "treefold/plan/job.hpp"

namespace treefold::detail::opencl {

// The arguments that a large call's program takes as constants.
class Constants {
 public:
  // `member` is one of a TfCall.
  template <class Value>
  void fix(std::string_view member, Value value) {
    text_ += join("call.", member, " = ", static_cast<std::int64_t>(value), "; ");
  }
  // Only if it is the value that is worth compiling for, so that the others share one program.
  void fix_if(std::string_view member, std::int64_t value, std::int64_t special) {
    if (value == special) fix(member, value);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

class KernelTask {
 public:
  // It scans if there is a kind. Throws if the device cannot keep the contract.
  KernelTask(const Setting& setting, const Job& job, std::optional<ScanKind> kind);

  [[nodiscard]] const Work& work() const { return work_; }
  [[nodiscard]] bool scans() const { return arguments_.scans != 0; }

  // The program up to its kernels. With the geometry's constants, it is specialised.
  [[nodiscard]] Recipe recipe(std::string_view geometry, int run_bits,
                              std::optional<Constants> constants) const;

  // Calls `launch(arguments...)` with all of TF_PARAMETERS but the geometry's.
  template <class Launch>
  void with_arguments(int piece_bits, int node_bits, const void* totals, const Launch& launch) const {
    TfTask task = arguments_;
    task.piece_bits = piece_bits;
    task.node_bits = node_bits;
    const bool has_starts = job_.starts != nullptr;
    launch(task, Array{job_.in, job_.in_type}, Array{job_.in2, job_.in2_type},
           Array{job_.out, job_.out_type, 1, Access::write, "the output"},
           Array{has_starts ? job_.starts : job_.totals, job_.out_type}, Array{totals});
  }

 private:
  const Job& job_;
  TfTask arguments_ = {};
  Work work_ = {};
};

}  // namespace treefold::detail::opencl
