// Finds floating-point atomics whose order changes the result, by adding the same values up in other orders.
#include <numeric>
#include <random>

#include "findings/listeners.hpp"
#include "findings/ordering.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr int shuffled_trials = 4;
constexpr std::size_t most_sums = 1 << 17;     // of a launch; further addresses are not looked at
constexpr std::size_t most_addends = 1 << 23;  // held at once

// The additions to one address, while nothing else has changed it.
struct Sum {
  std::uint64_t start = 0;
  std::uint64_t total = 0;
  std::vector<std::uint64_t> addends;
  std::vector<std::size_t> chains;  // where each run of additions that are in a fixed order begins
  Stamp first{};
  Stamp last{};
  Site site = no_site;
  Type type{};
  const Computation* add = nullptr;
  const Nameplate* memory = nullptr;
  std::uint64_t offset = 0;
};

std::uint64_t total_in(const Sum& sum, const std::vector<std::size_t>& order) {
  std::uint64_t total = sum.start;
  for (const std::size_t chain : order) {
    const std::size_t end = chain + 1 < sum.chains.size() ? sum.chains[chain + 1] : sum.addends.size();
    for (std::size_t k = sum.chains[chain]; k < end; ++k) total = apply(*sum.add, total, sum.addends[k]);
  }
  return total & low_bits(bits_of(sum.type));
}

std::optional<std::uint64_t> other_total(const Sum& sum) {
  std::vector<std::size_t> order(sum.chains.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::minstd_rand random;
  for (int trial = 0; trial <= shuffled_trials; ++trial) {
    if (const std::uint64_t total = total_in(sum, order); total != sum.total) return total;
    std::ranges::shuffle(order, random);
  }
  return std::nullopt;
}

std::string text_of(std::uint64_t bits, Type type) {
  if (type == Type::f32) return join(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return type == Type::f64 ? join(std::bit_cast<double>(bits)) : hex(bits);
}

class OrderDependence : public Reporter {
 public:
  OrderDependence(const Machine& watched, const Ordering& ordering, Findings& found)
      : Reporter(watched, found), ordering_(ordering) {}

  void floats_added(const FloatAddition& addition) override {
    const Access& access = addition.access;
    if (held_ == most_addends) launch_ended();
    const Ordering::Observer observer = ordering_.observer(access.warp, access.region);
    const Stamp stamp = observer.stamp(addition.lane);
    const bool is_shared = access.region.storage() == Storage::shared;
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(access.region.data()) + addition.offset;
    if (sums_.size() == most_sums && !sums_.contains(address)) return;
    Sum& sum = sums_[address];
    if (sum.type != access.form.type || sum.total != addition.before ||
        (is_shared && sum.last.block != stamp.block)) {
      judge(sum);
      sum = {addition.before,
             0,
             {},
             {},
             stamp,
             stamp,
             access.site,
             access.form.type,
             &addition.add,
             &access.region.nameplate(),
             addition.offset};
    }
    if (sum.addends.empty() || observer.order_of(sum.last, addition.lane) != Ordering::Order::before)
      sum.chains.push_back(sum.addends.size());
    sum.addends.push_back(addition.addend);
    sum.total = access.region.read(addition.offset, access.form.element_bytes);
    sum.last = stamp;
    ++held_;
  }

  void launch_ended() override {
    for (const auto& [address, sum] : std::exchange(sums_, {})) judge(sum);
    held_ = 0;
  }

 private:
  void judge(const Sum& sum) {
    if (sum.chains.size() < 2) return;
    const auto other = other_total(sum);
    if (!other) return;
    findings.add({Kind::order_dependent, sum.site}, [&] {
      Finding finding = finding_at(machine, sum.site, sum.first.block);
      finding.severity = Severity::warning;
      finding.what =
          join(sum.addends.size(), " atomic additions to ",
               name_of_byte(*sum.memory, static_cast<std::int64_t>(sum.offset)), ", from ",
               machine.name_of({sum.first.block, sum.first.thread}), " to ",
               machine.name_of({sum.last.block, sum.last.thread}), ", give ", text_of(sum.total, sum.type),
               " in one order and ", text_of(*other, sum.type), " in another");
      note_allocation(finding, *sum.memory);
      finding.advice =
          "Floating-point addition rounds, and atomics land in any order, so runs differ; write partial sums "
          "to an "
          "array, and add them up in a fixed order.";
      return finding;
    });
  }

  const Ordering& ordering_;
  std::map<std::uintptr_t, Sum> sums_;
  std::size_t held_ = 0;
};

}  // namespace

ListenerPointer listen_for_order_dependence(const Machine& machine, const Ordering& ordering,
                                            Findings& findings) {
  return std::make_unique<OrderDependence>(machine, ordering, findings);
}

}  // namespace treefold::check
