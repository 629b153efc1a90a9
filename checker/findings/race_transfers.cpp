// The part of RaceListener that deals with the copies and fills that the host asks for.
#include "findings/race.hpp"

namespace treefold::check {
namespace {

constexpr std::size_t most_spans = 64;  // of a region; older copies are forgotten

}  // namespace

void RaceListener::check_against_transfers(const Access& access, const Ordering::Observer& observer) {
  const auto spans = spans_.find(&access.region);
  if (spans == spans_.end()) return;
  const bool writes = access.kind != Access::Kind::read;
  for (const Span& span : spans->second) {
    if ((!span.writes && !writes) || observer.follows(*span.operation)) continue;
    for_each_lane(access.lanes, [&](int lane) {
      const std::uint64_t offset = access.offsets[static_cast<std::size_t>(lane)];
      if (offset >= span.end || offset + static_cast<std::uint64_t>(access.bytes) <= span.start) return;
      const Party thread = {access.warp.id(lane).block, access.warp.thread(lane), access.site, writes, false};
      report({Hazard::unordered,
              {span.operation->first_serial, 0, no_site, span.writes, false},
              thread,
              access.region.nameplate(),
              offset});
    });
  }
}

void RaceListener::transferred(const Transfer& transfer) {
  forget_if_all_are_over(transfer.precedence);
  const Span span = {&transfer.operation, transfer.offset,
                     transfer.offset + static_cast<std::uint64_t>(transfer.bytes), transfer.writes};
  const Party later = {transfer.operation.first_serial, 0, no_site, transfer.writes, false};
  const auto check_against = [&](const Party& earlier, std::uint64_t offset) {
    if (earlier.block != later.block && (earlier.writes || later.writes) &&
        !is_over(machine_.operation_of(earlier.block), transfer.precedence.after))
      report({Hazard::unordered, earlier, later, transfer.region.nameplate(), offset});
  };
  std::vector<Span>& spans = spans_[&transfer.region];
  if (!transfer.precedence.follows_all) {
    for (const Span& other : spans) {
      if (other.start < span.end && span.start < other.end)
        check_against({other.operation->first_serial, 0, no_site, other.writes, false},
                      std::max(span.start, other.start));
    }
    if (const auto history = histories_.find(&transfer.region); history != histories_.end()) {
      history->second.for_each_part(
          span.start, transfer.bytes, [&](const History::Part& part, std::uint64_t offset) {
            part.for_each([&](const Record& record) {
              check_against({record.block, record.thread, record.site, record.is(Record::writes), false},
                            offset);
            });
          });
    }
  }
  if (spans.size() == most_spans) spans.erase(spans.begin());
  spans.push_back(span);
}

}  // namespace treefold::check
