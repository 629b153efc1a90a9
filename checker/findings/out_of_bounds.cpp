// Finds an access or a copy that is outside its memory, misaligned, or too late.
#include "findings/listeners.hpp"
#include "machine/block.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class StrayAccesses : public Reporter {
 public:
  using Reporter::Reporter;

  void strayed(const Stray& stray) override {
    findings.add({Kind::out_of_bounds, stray.site}, [&] {
      const ThreadId thread = stray.warp.id(stray.lane);
      Finding finding = finding_at(machine, stray.site, thread.block);
      const auto [where, advice] = explain(stray);
      const std::string act =
          stray.fault == Stray::Fault::bad_free
              ? "frees"
              : join(stray.writes ? "writes " : "reads ", counted(stray.bytes, "byte"), " at");
      finding.what = join(machine.name_of(thread), " ", act, " ", where);
      finding.advice = advice;
      if (stray.freed) finding.notes.push_back({stray.near->freed, "it was freed here"});
      if (stray.near != nullptr) note_allocation(finding, *stray.near);
      return finding;
    });
  }

  void transfer_strayed(const StrayTransfer& stray) override {
    findings.add({Kind::out_of_bounds, number_for(stray.where), 0, 1}, [&] {
      if (stray.region == nullptr) {
        return Finding{
            .where = stray.where,
            .what = join(stray.call, " is given a null or host pointer where it needs the device's memory"),
            .advice =
                "The call fails and does nothing; check the order of its pointers against its direction."};
      }
      const Nameplate& memory = stray.region->nameplate();
      Finding finding = {
          .where = stray.where,
          .what = join(stray.call, " reaches ", counted(stray.bytes, "byte"), " from ",
                       name_of_byte(memory, stray.offset),
                       stray.region->is_freed() ? ", which was freed"
                                                : join(", which has ", counted(memory.bytes, "byte"))),
          .advice =
              "The call fails and does nothing; compare its size in bytes with the allocation's, and check "
              "its result."};
      if (stray.region->is_freed()) finding.notes.push_back({memory.freed, "it was freed here"});
      note_allocation(finding, memory);
      return finding;
    });
  }

 private:
  static std::pair<std::string, std::string_view> explain(const Stray& stray) {
    if (stray.fault == Stray::Fault::bad_free)
      return {hex(stray.address) + ", which is not a live allocation",
              "That corrupts the heap; free each pointer from malloc once."};
    if (stray.near == nullptr) {
      return {hex(stray.address) + ", which is in no allocation",
              "A kernel can reach only memory from cudaMalloc and its relatives; look for a null or host "
              "pointer, or an index far out of range."};
    }
    const std::string place = name_of_byte(*stray.near, stray.offset);
    if (stray.freed)
      return {place + ", which was freed",
              "The memory may already hold something else; free it after its last use."};
    if (stray.fault == Stray::Fault::read_only)
      return {place + ", which is read-only", "Only the host can write it; use global memory."};
    if (stray.fault == Stray::Fault::misaligned) {
      return {join(place, ", which is misaligned"),
              "A GPU faults unless an access is aligned to its size; start at a multiple of it, or use "
              "narrower accesses."};
    }
    if (stray.near->storage == Storage::stack)
      return {place + ", past its end",
              "That is outside every local array; check the index, and that the array's function has not "
              "returned."};
    const bool is_dynamic = stray.near->name.starts_with("dynamic");
    return {join(place, ", which has ", counted(stray.near->bytes, "byte")),
            is_dynamic ? "An extern __shared__ array has only what the launch asks for; give its size, in "
                         "bytes, as the launch's third argument."
                       : "That reaches other data, or faults; guard the access with the array's length, or "
                         "make the array longer."};
  }
};

}  // namespace

ListenerPointer listen_for_stray_accesses(const Machine& machine, Findings& findings) {
  return std::make_unique<StrayAccesses>(machine, findings);
}

}  // namespace treefold::check
