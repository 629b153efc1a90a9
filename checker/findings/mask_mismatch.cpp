// Finds a shuffle, vote or __syncwarp whose mask does not describe the lanes that call it.
#include "findings/listeners.hpp"
#include "machine/block.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class MaskMismatches : public Reporter {
 public:
  using Reporter::Reporter;

  void mask_broken(const MaskFault& fault) override {
    findings.add({Kind::mask_mismatch, fault.site}, [&] {
      const ThreadId thread = fault.warp.id(fault.lane);
      Finding finding = finding_at(machine, fault.site, thread.block);
      finding.what = join(machine.name_of(thread), ", lane ", fault.lane, ", gives the mask ",
                          hex(fault.mask), complaint(fault));
      if (fault.other_site != no_site)
        finding.notes.push_back({machine.sites.trace_of(fault.other_site),
                                 join("lane ", fault.other_lane, " waits here instead")});
      finding.advice =
          "The result is undefined, or the warp hangs, unless the lanes in the mask, and no others, all make "
          "the call with "
          "that mask; work the mask out with __ballot_sync before the branch, or keep every lane in the "
          "call.";
      return finding;
    });
  }

 private:
  static std::string complaint(const MaskFault& fault) {
    if (fault.kind == MaskFault::Kind::caller_left_out) return ", which leaves it out";
    return join(", but lane ", fault.other_lane, ", which is in it, ",
                fault.kind == MaskFault::Kind::masks_differ ? "gives " + hex(fault.other_mask)
                                                            : "never makes the call");
  }
};

}  // namespace

ListenerPointer listen_for_mask_mismatches(const Machine& machine, Findings& findings) {
  return std::make_unique<MaskMismatches>(machine, findings);
}

}  // namespace treefold::check
