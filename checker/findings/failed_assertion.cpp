// Reports an assert that fails, or a trap.
#include "findings/listeners.hpp"
#include "machine/block.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class FailedAssertions : public Reporter {
 public:
  using Reporter::Reporter;

  void trapped(const Warp& warp, int lane, Site site, std::string_view assertion) override {
    findings.add({Kind::failed_assertion, site}, [&] {
      Finding finding = finding_at(machine, site, warp.id(lane).block);
      finding.what = join(machine.name_of(warp.id(lane)),
                          assertion.empty() ? " traps" : join(" finds that '", assertion, "' is false"));
      finding.advice = "The kernel ends there, and every later CUDA call fails; mend what led to it.";
      if (assertion.empty() && warp.block().launch().grid_workspace == 0 &&
          is_in_cooperative_groups(finding.where))
        finding.advice =
            "A grid can synchronise only if it is launched with cudaLaunchCooperativeKernel; use that, or a "
            "second launch.";
      return finding;
    });
  }
};

}  // namespace

ListenerPointer listen_for_failed_assertions(const Machine& machine, Findings& findings) {
  return std::make_unique<FailedAssertions>(machine, findings);
}

}  // namespace treefold::check
