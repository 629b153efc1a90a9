#include "runtime/host_watch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "findings/ordering.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::size_t most_spans = 64;  // of a region; older ones are forgotten

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)); }
std::uint64_t page_of(std::uint64_t offset) { return offset / page_bytes() * page_bytes(); }
std::uint64_t size_of(const Region& region) { return static_cast<std::uint64_t>(region.bytes()); }

// Every page that holds any of these bytes.
bool protect(const Region& region, std::uint64_t start, std::uint64_t end, int protection) {
  return start >= end || mprotect(region.data() + page_of(start), end - page_of(start), protection) == 0;
}

}  // namespace

void HostWatch::launch_started(const Operation& launch, const Precedence& /*precedence*/) {
  launch_ = &launch;
}

// Memory that the program registered shares its pages with other data, so it is left alone.
void HostWatch::note(const Region& region, bool writes, const Span& span, Serial serial) {
  if (machine_.memory.is_adopted(region)) return;
  Watched& watched = watched_[&region];
  auto& [last, pending] = writes ? watched.writes : watched.reads;
  if (!last) last = zeroed<Serial>(region.bytes() / 4);
  if (pending.empty() || pending.back().operation != span.operation) pending.push_back(span);
  pending.back().start = std::min(pending.back().start, span.start);
  pending.back().end = std::max(pending.back().end, span.end);
  // Part of a word would blame its neighbours.
  for (std::uint64_t word = (span.start + 3) / 4; word < span.end / 4; ++word) last[word] = serial;
}

void HostWatch::accessed(const Access& access) {
  if (!access.region.host_reaches()) return;
  const bool writes = access.kind != Access::Kind::read;
  const bool is_strong = access.form.strength != Strength::weak;
  if (!writes && is_strong) return;  // a flag, which is there for the host to set
  if (access.form.releases || (access.kind == Access::Kind::write && is_strong))
    signalled_ = launch_->first_serial;
  for_each_lane(access.lanes, [&](std::size_t lane) {
    const std::uint64_t start = access.offsets[lane];
    note(access.region, writes, {launch_, start, start + static_cast<std::uint64_t>(access.bytes)},
         access.warp.block().serial());
  });
}

void HostWatch::transferred(const Transfer& transfer) {
  if (!transfer.region.host_reaches()) return;
  note(transfer.region, transfer.writes,
       {&transfer.operation, transfer.offset, transfer.offset + static_cast<std::uint64_t>(transfer.bytes)},
       transfer.operation.first_serial);
}

bool HostWatch::is_known_over(const Operation& operation) const {
  return operation.first_serial <= signalled_ || is_over(operation, streams_.finished());
}

void HostWatch::prune(std::vector<Span>& spans) const {
  if (spans.empty()) return;
  std::erase_if(spans, [&, newest = spans.back()](const Span& span) {
    const bool is_covered = span.operation != newest.operation &&
                            span.operation->stream == newest.operation->stream &&
                            newest.start <= span.start && span.end <= newest.end;
    return is_covered || is_known_over(*span.operation);
  });
  if (spans.size() > most_spans) spans.erase(spans.begin(), spans.end() - most_spans);
}

void HostWatch::lift() {
  for (auto& [region, watched] : watched_)
    if (std::exchange(watched.is_guarded, false))
      protect(*region, 0, size_of(*region), PROT_READ | PROT_WRITE);
}

void HostWatch::guard() {
  for (auto& [region, watched] : watched_) {
    prune(watched.reads.pending);
    prune(watched.writes.pending);
    // Only whole pages, since a system call that fills the bytes next to these would fail, and not fault.
    for (const Span& span : watched.reads.pending)
      protect(*region, page_of(span.start + page_bytes() - 1),
              span.end == size_of(*region) ? span.end : page_of(span.end), PROT_READ);
    for (const Span& span : watched.writes.pending) protect(*region, span.start, span.end, PROT_NONE);
    watched.is_guarded = !watched.reads.pending.empty() || !watched.writes.pending.empty();
  }
  std::erase_if(watched_, [](const auto& entry) { return !entry.second.is_guarded; });
}

bool HostWatch::admit(std::uint64_t address, const Trace& where) {
  // A library's routine may read a little past the end.
  const Region* region = machine_.memory.find(page_of(address));
  if (region == nullptr || !region->host_reaches() || region->is_freed() ||
      machine_.memory.is_adopted(*region))
    return false;
  const auto found = watched_.find(region);
  if (found == watched_.end()) return true;  // another thread has waited meanwhile

  const Watched& watched = found->second;
  const std::uint64_t offset = address - region->base();
  // Otherwise the page can be read, so the host was writing.
  const bool work_writes = std::ranges::any_of(watched.writes.pending, [&](const Span& span) {
    return page_of(span.start) <= offset && page_of(offset) < span.end;
  });
  const Zeroed<Serial>& last = (work_writes ? watched.writes : watched.reads).last;
  const Serial serial = last && region->holds(address, 1) ? last[offset / 4] : 0;
  if (serial == 0 || is_known_over(machine_.operation_of(serial)))
    return protect(*region, offset, offset + 1, PROT_READ | PROT_WRITE);
  report(*region, offset, serial, work_writes, where);
  return protect(*region, 0, size_of(*region), PROT_READ | PROT_WRITE);
}

void HostWatch::report(const Region& region, std::uint64_t offset, Serial serial, bool work_writes,
                       const Trace& where) {
  const Operation& operation = machine_.operation_of(serial);
  findings_.add({Kind::race, number_for(where), number_for(operation.where), -1}, [&] {
    const std::string who =
        operation.is_kernel ? machine_.name_of_block(serial) : std::string(operation.name);
    return Finding{
        .where = where,
        .what = join(work_writes ? "the host uses " : "the host writes ",
                     name_of_byte(region.nameplate(), static_cast<std::int64_t>(offset)), ", which ", who,
                     work_writes ? " writes" : " reads", ", without waiting for it"),
        .notes = {{operation.where,
                   operation.is_kernel ? "the kernel is launched here" : "the copy is queued here"}},
        .advice =
            "A launch or an asynchronous copy returns before it has run; call cudaDeviceSynchronize() or "
            "cudaStreamSynchronize() first.",
        .kernel = operation.is_kernel ? std::string(operation.name) : ""};
  });
}

}  // namespace treefold::check
