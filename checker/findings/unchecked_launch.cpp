// Finds a launch that would fail, in a program that never looks.
#include <utility>

#include "findings/listeners.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class UncheckedLaunches : public Reporter {
 public:
  using Reporter::Reporter;

  void launch_refused(const RefusedLaunch& launch) override {
    // One look covers all that failed since the last, so only a few need be kept.
    if (unseen_.size() == most_kept) return;
    unseen_.push_back(
        {.where = launch.where,
         .what = join("the launch fails with ", launch.error, ", and the program never looks: ", launch.why),
         .advice = join("The kernel does not run, and only cudaGetLastError() says so; call that after each "
                        "launch, and ",
                        launch.mend, "."),
         .kernel = std::string(launch.kernel)});
  }

  void refusal_seen() override { unseen_.clear(); }

  void program_ended() override {
    for (const Finding& finding : std::exchange(unseen_, {}))
      findings.add({Kind::unchecked_launch, number_for(finding.where)}, [&] { return finding; });
  }

 private:
  static constexpr std::size_t most_kept = 1000;

  std::vector<Finding> unseen_;
};

}  // namespace

ListenerPointer listen_for_unchecked_launches(const Machine& machine, Findings& findings) {
  return std::make_unique<UncheckedLaunches>(machine, findings);
}

}  // namespace treefold::check
