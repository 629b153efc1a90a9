#include "command/opencl/translation.hpp"

#include <cctype>

#include "report/text.hpp"

namespace treefold::check {
namespace {

LogSite site_of(const LogEntry& entry, std::size_t index) {
  LogSite site = index < entry.sites.size() ? entry.sites[index] : LogSite();
  if (site.who.empty()) site.who = "a work-item";
  return site;
}

Trace trace_of(const LogSite& site) { return site.place.line > 0 ? Trace{{site.place}} : Trace(); }

// Oclgrind keeps a buffer's number in the top 16 bits of an address, or for private memory 32.
std::string with_offset(std::string_view text) {
  const int offset_bits = contains(text, "private memory") ? 32 : 48;
  constexpr std::string_view marker = " memory address 0x";
  const std::string_view digits = after(text, marker);
  std::uint64_t address = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), address, 16);
  if (error != std::errc()) return std::string(text);
  return join(before(text, marker), " memory, byte ", address % (1ULL << offset_bits), " of buffer ",
              address >> offset_bits, std::string_view(end, digits.data() + digits.size()));
}

// "invalid write of size 4 at global memory, byte 16 of buffer 2, by work-item (3,0,0) of group (0,0,0)"
Finding restated(const LogEntry& entry, Kind kind, std::string advice) {
  std::string what = with_offset(entry.headline);
  what[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(what[0])));
  return {.kind = kind, .what = join(what, ", by ", site_of(entry, 0).who), .advice = std::move(advice)};
}

std::string_view verb_of(const LogSite& site) {
  if (site.instruction.starts_with("store ")) return "writes";
  if (contains(site.instruction, "= load ") || contains(site.instruction, "vload")) return "reads";
  if (contains(site.instruction, "vstore")) return "writes";
  return contains(site.instruction, "atom") ? "atomically updates" : "accesses";
}

Finding race(const LogEntry& entry) {
  const LogSite first = site_of(entry, 0), second = site_of(entry, 1);
  const bool is_one_group = after(first.who, "group") == after(second.who, "group");
  return {
      .kind = Kind::race,
      .what = join(first.who, " ", verb_of(first), " ", with_offset(after(entry.headline, " data race at ")),
                   ", which ", second.who, " ", verb_of(second), " with nothing ordering the two"),
      .notes = {{trace_of(second), join(second.who, " ", verb_of(second), " it here")}},
      .advice = is_one_group ? "Either may come first; put a barrier between them, with the fence flag for "
                               "this memory, or give each work-item its own element."
                             : "Nothing orders the groups of one launch; use atomics, or split the work into "
                               "two launches."};
}

Finding divergence(const LogEntry& entry) {
  const std::string_view call = contains(entry.headline, "async") ? "asynchronous copy" : "barrier";
  Finding finding{.kind = Kind::divergent_barrier,
                  .advice = join("Every work-item of a group must reach the same ", call,
                                 " with the same arguments; move it out of the branch or the loop.")};
  const std::string who = site_of(entry, 0).who;
  if (entry.sites.size() > 1) {
    finding.what = join(who, " reaches another ", call, " than the rest of its group");
    finding.notes = {{trace_of(entry.sites[1]), "the others are here"}};
  } else if (!entry.others.empty() && entry.others[0].starts_with("Only ")) {
    finding.what = join("only ", before(after(entry.others[0], "Only "), " work-items"), " work-items of ",
                        who, " reach this ", call);
  } else {
    finding.what = join("the work-items of ", who, " disagree about this ", call);
  }
  return finding;
}

std::optional<Finding> described(const LogEntry& entry) {
  const std::string& headline = entry.headline;
  if (contains(headline, " data race at ")) return race(entry);
  if (headline.starts_with("Work-group divergence")) return divergence(entry);
  if (contains(headline, "ninitialized")) {
    return restated(entry, Kind::uninitialized_read,
                    "Memory that was never written holds anything; write it first, or do not use it.");
  }
  if (contains(headline, "not aligned") || headline.starts_with("Unaligned")) {
    return restated(entry, Kind::out_of_bounds,
                    "A pointer must be aligned to its type; use vload or vstore, or a narrower type.");
  }
  if (contains(headline, "mapped") && headline.starts_with("Invalid")) {
    return restated(entry, Kind::race,
                    "The host owns a buffer while it is mapped; unmap it before the launch.");
  }
  if (headline.starts_with("Invalid") && contains(headline, "-only buffer")) {
    return restated(entry, Kind::out_of_bounds,
                    "The buffer's flags forbid this; create it with CL_MEM_READ_WRITE.");
  }
  if (starts_with_any(headline, {"Invalid read", "Invalid write", "Index ("})) {
    return restated(entry, Kind::out_of_bounds,
                    "That is outside the buffer or the array; compare the index with its length.");
  }
  if (contains(headline, "without waiting for events")) {
    Finding finding = restated(entry, Kind::race, "The copy may still be running; call wait_group_events.");
    finding.what = site_of(entry, 0).who + " ends without waiting for an asynchronous copy";
    return finding;
  }
  return std::nullopt;
}

// Such an entry gives the address of the copy's source, and its target is global.
bool copies_structure(const LogEntry& entry) {
  return contains(site_of(entry, 0).instruction, "llvm.memcpy");
}

}  // namespace

bool only_stages_unwritten_value(const LogEntry& entry) {
  return entry.headline.starts_with("Uninitialized value written to local") && !copies_structure(entry);
}

std::optional<Finding> finding_for(const LogEntry& entry) {
  std::optional<Finding> finding = described(entry);
  if (!finding) return std::nullopt;
  finding->where = trace_of(site_of(entry, 0));
  finding->kernel = entry.kernel;
  // Oclgrind judges a whole structure by the one that its first member begins.
  if (finding->kind == Kind::uninitialized_read && copies_structure(entry)) {
    finding->what = site_of(entry, 0).who + " copies a structure with unwritten members to global memory";
    finding->severity = Severity::warning;
    finding->advice =
        "Initialise every member; if only the first member is copied, Oclgrind has mistaken it for the "
        "whole.";
  }
  return finding;
}

}  // namespace treefold::check
