#include "runtime/host_watch.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "findings/ordering.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

void protect(const Region& region, int protection) {
  mprotect(region.data(), static_cast<std::size_t>(region.bytes()), protection);
}

}  // namespace

void HostWatch::launch_started(const Operation& launch, const Precedence& /*precedence*/) {
  launch_ = &launch;
}

// Memory that the program registered shares its pages with other data, so it is left alone.
void HostWatch::note_write(const Region& region, const Operation& operation, Serial writer,
                           std::uint64_t offset, std::int64_t bytes) {
  if (machine_.memory.is_adopted(region)) return;
  Watched& watched = watched_[&region];
  if (!watched.writers) watched.writers = zeroed<Serial>(region.bytes() / 4);
  watched.latest[operation.stream] = &operation;
  // Part of a word would blame its neighbours.
  for (std::uint64_t word = (offset + 3) / 4; word < (offset + static_cast<std::uint64_t>(bytes)) / 4; ++word)
    watched.writers[word] = writer;
}

void HostWatch::accessed(const Access& access) {
  if (access.kind == Access::Kind::read || !access.region.host_reaches()) return;
  if (access.form.releases || (access.kind == Access::Kind::write && access.form.strength != Strength::weak))
    signalled_ = launch_->first_serial;
  for_each_lane(access.lanes, [&](std::size_t lane) {
    note_write(access.region, *launch_, access.warp.block().serial(), access.offsets[lane], access.bytes);
  });
}

void HostWatch::transferred(const Transfer& transfer) {
  if (transfer.writes && transfer.region.host_reaches())
    note_write(transfer.region, transfer.operation, transfer.operation.first_serial, transfer.offset,
               transfer.bytes);
}

void HostWatch::lift() {
  for (auto& [region, watched] : watched_)
    if (std::exchange(watched.is_guarded, false)) protect(*region, PROT_READ | PROT_WRITE);
}

void HostWatch::guard() {
  for (auto& [region, watched] : watched_) {
    std::erase_if(watched.latest, [&](const auto& entry) {
      return entry.second->first_serial <= signalled_ || is_over(*entry.second, streams_.finished());
    });
    watched.is_guarded = !watched.latest.empty();
    if (watched.is_guarded) protect(*region, PROT_NONE);
  }
  std::erase_if(watched_, [](const auto& entry) { return !entry.second.is_guarded; });
}

bool HostWatch::admit(std::uint64_t address, const Trace& where) {
  // A library's routine may read a little past the end.
  const auto page_bytes = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  const std::uint64_t page = address / page_bytes * page_bytes;
  const Region* region = machine_.memory.find(page);
  if (region == nullptr || !region->host_reaches() || region->is_freed() ||
      machine_.memory.is_adopted(*region))
    return false;
  const auto watched = watched_.find(region);
  if (watched == watched_.end()) return true;  // another thread has waited meanwhile

  const std::uint64_t offset = address - region->base();
  const Serial writer = region->holds(address, 1) ? watched->second.writers[offset / 4] : 0;
  const Operation* operation = writer != 0 ? &machine_.operation_of(writer) : nullptr;
  if (operation == nullptr || operation->first_serial <= signalled_ ||
      is_over(*operation, streams_.finished()))
    return mprotect(std::bit_cast<void*>(page), page_bytes, PROT_READ | PROT_WRITE) == 0;
  findings_.add({Kind::race, number_for(where), number_for(operation->where), -1}, [&] {
    const std::string who =
        operation->is_kernel ? machine_.name_of_block(writer) : std::string(operation->name);
    return Finding{
        .where = where,
        .what = join("the host uses ", name_of_byte(region->nameplate(), static_cast<std::int64_t>(offset)),
                     ", which ", who, " writes, without waiting for it"),
        .notes = {{operation->where,
                   operation->is_kernel ? "the kernel is launched here" : "the copy is queued here"}},
        .advice =
            "A launch or an asynchronous copy returns before it has run; call cudaDeviceSynchronize() or "
            "cudaStreamSynchronize() first.",
        .kernel = operation->is_kernel ? std::string(operation->name) : ""};
  });
  protect(*region, PROT_READ | PROT_WRITE);
  return true;
}

}  // namespace treefold::check
