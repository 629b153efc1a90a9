#include "command/output/characters.hpp"
#include "command/output/print.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::size_t longest_kernel_name = 160;
constexpr std::size_t longest_source_line = 240;

constexpr std::string_view bold = "1", red = "1;31", green = "1;32", magenta = "1;35", cyan = "1;36";

class Printer {
 public:
  Printer(const Report& report, Colour colour) : report_(report), colour_(colour) {}

  std::string print() {
    for (const FoldedFinding& finding : report_.findings) add_finding(finding);
    for (const Remark& note : report_.notes) add_message(note.where, painted("note:", cyan), note.text);
    for (const Remark& failure : report_.failures)
      add_message(failure.where, painted("error:", red), failure.text);
    for (const Remark& gap : report_.gaps)
      add_message(gap.where, painted("not fully checked:", magenta), gap.text);
    add_summary();
    return text_;
  }

 private:
  std::string painted(std::string_view text, std::string_view style) const {
    return colour_ == Colour::on ? join("\033[", style, "m", text, "\033[0m") : std::string(text);
  }

  void add_line(std::string_view origin, std::string_view label, std::string_view text) {
    text_ += join(painted(harmless(origin) + ":", bold), " ", label, " ", harmless(text), "\n");
  }

  void add_line(const Place& place, std::string_view label, std::string_view text) {
    add_line(join(place.file, ":", place.line), label, text);
    const auto source = report_.source_lines.find(place);
    if (source == report_.source_lines.end()) return;
    const std::string number = join(place.line);
    text_ += join(std::string(number.size() < 5 ? 5 - number.size() : 0, ' '), number, " | ",
                  harmless(shortened(source->second, longest_source_line)), "\n");
  }

  // `origin` stands in for the place if there is none.
  void add_message(const Trace& where, std::string_view label, std::string_view text,
                   std::string_view origin = "treefold check") {
    if (where.places.empty()) return add_line(origin, label, text);
    add_line(where.places[0], label, text);
    for (std::size_t i = 1; i < where.places.size(); ++i)
      add_line(where.places[i], painted("note:", cyan), "called from here");
  }

  void add_detail(std::string_view text) { text_ += join("      = ", harmless(text), "\n"); }

  void add_finding(const FoldedFinding& folded) {
    const Finding& finding = folded.finding;
    const std::string kernel = shortened(finding.kernel, longest_kernel_name);
    const std::string origin = kernel.empty() ? "treefold check" : kernel;
    const bool is_error = finding.severity == Severity::error;
    add_message(finding.where, is_error ? painted("error:", red) : painted("warning:", magenta),
                join(name_of(finding.kind), ": ", finding.what), origin);
    for (const Note& note : finding.notes) add_message(note.where, painted("note:", cyan), note.text, origin);
    if (!kernel.empty()) add_detail("in kernel " + kernel);
    if (finding.count > 1) add_detail(join("seen ", finding.count, " times"));
    if (folded.is_only_in_debug) add_detail("seen only in the -G build: the optimiser happens to hide it");
    if (!finding.advice.empty()) add_detail(finding.advice);
    text_ += "\n";
  }

  std::string verdict() const {
    switch (report_.status()) {
      case Status::clean: return painted("no findings", green);
      case Status::failed: return painted("failed, so not checked", red);
      case Status::not_fully_checked: return painted("not fully checked", magenta);
      case Status::findings: break;
    }
    std::size_t errors = 0;
    for (const FoldedFinding& folded : report_.findings) errors += folded.finding.severity == Severity::error;
    const std::size_t warnings = report_.findings.size() - errors;
    const bool is_whole = report_.gaps.empty() && report_.failures.empty();
    return painted(
        join(errors ? counted(errors, "error") : "", errors && warnings ? " and " : "",
             warnings ? counted(warnings, "warning") : "", is_whole ? "" : ", and not fully checked"),
        errors ? red : magenta);
  }

  void add_summary() {
    text_ += "treefold check: " + verdict();
    std::string_view link = "; ran ";
    for (const Outcome& run : report_.runs) {
      text_ += join(link, work_of(run), run.flavour == Flavour::debug ? " with -G" : "");
      link = ", then ";
    }
    text_ += "\n";
  }

  const Report& report_;
  Colour colour_;
  std::string text_;
};

}  // namespace

std::string work_of(const Outcome& run) {
  std::string work = join(run.launches, run.launches == 1 ? " launch" : " launches");
  if (run.instructions)
    work +=
        join(" and ", rounded(*run.instructions), *run.instructions == 1 ? " instruction" : " instructions");
  return work;
}

std::string as_text(const Report& report, Colour colour) { return Printer(report, colour).print(); }

}  // namespace treefold::check
