// Finds a value that was shuffled from a lane that took no part, and then used.
#include "findings/listeners.hpp"
#include "findings/undefined_use.hpp"
#include "machine/block.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class ShuffleSources : public Reporter {
 public:
  using Reporter::Reporter;

  void undefined_used(const Origin& origin, const Use& use) override {
    if (origin.cause != Origin::Cause::absent_lane) return;
    findings.add({Kind::shuffle_source, origin.site}, [&] {
      const std::int64_t source = origin.thread.thread / warp_size * warp_size + origin.source_lane;
      std::string why = "did not take part";
      if (source >= machine.operation_of(origin.thread.block).block.count())
        why = "is past the end of the block";
      if (!has_lane(origin.mask, origin.source_lane)) why = join("is not in the mask ", hex(origin.mask));
      Finding finding = describe_use(machine, origin, use,
                                     join("shuffles from lane ", origin.source_lane, ", which ", why));
      finding.advice =
          "A lane that is not in the shuffle gives an undefined value, not zero; let every lane take part "
          "and give the "
          "spare ones the identity, or drop the value when its source is absent.";
      return finding;
    });
  }
};

}  // namespace

ListenerPointer listen_for_shuffle_sources(const Machine& machine, Findings& findings) {
  return std::make_unique<ShuffleSources>(machine, findings);
}

}  // namespace treefold::check
