// Finds memory or a local variable that was read before anything wrote it, where the value was then used.
#include "findings/listeners.hpp"
#include "findings/undefined_use.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class UninitializedReads : public Reporter {
 public:
  using Reporter::Reporter;

  void undefined_used(const Origin& origin, const Use& use) override {
    if (origin.cause == Origin::Cause::absent_lane) return;
    findings.add({Kind::uninitialized_read, origin.site}, [&] {
      if (origin.cause == Origin::Cause::unset_variable) {
        Finding finding = describe_use(machine, origin, use, "reads a local variable that nothing has set");
        finding.advice =
            "A local variable or array starts with whatever was there before; give it a value where it is "
            "declared.";
        return finding;
      }
      Finding finding = describe_use(
          machine, origin, use,
          join("reads ", name_of_byte(*origin.memory, origin.offset), ", which nothing has written"));
      note_allocation(finding, *origin.memory);
      finding.advice = origin.memory->storage == Storage::shared
                           ? "Shared memory starts with whatever was there before; write every cell that is "
                             "read, the spare "
                             "ones with the identity, and then pass a barrier."
                           : "Allocated memory is not cleared, though it often happens to be zero; fill it "
                             "first, or do not "
                             "read past what was written.";
      return finding;
    });
  }
};

}  // namespace

ListenerPointer listen_for_uninitialized_reads(const Machine& machine, Findings& findings) {
  return std::make_unique<UninitializedReads>(machine, findings);
}

}  // namespace treefold::check
