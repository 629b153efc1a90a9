#include "command/output/characters.hpp"
#include "command/output/print.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

// Raised when a member goes, or changes its meaning.
constexpr int format_version = 1;

constexpr const char* null = "null";

std::string member(std::string_view name, std::string_view value) { return join("\"", name, "\": ", value); }

std::string bracketed(std::string_view opening, const Words& items, std::string_view closing) {
  std::string inside;
  for (const std::string& item : items) inside += join(inside.empty() ? "\n" : ",\n", item);
  return join(opening, replaced(inside, "\n", "\n  "), items.empty() ? "" : "\n", closing);
}

std::string object(const Words& members) { return bracketed("{", members, "}"); }
std::string array(const Words& items) { return bracketed("[", items, "]"); }
std::string string_or_null(const std::string& text) { return text.empty() ? null : json_string(text); }

Words members_of(const Report& report, const Place& place) {
  const auto source = report.source_lines.find(place);
  return {member("file", string_or_null(place.file)),
          member("line", place.line > 0 ? join(place.line) : null),
          member("source", source == report.source_lines.end() ? null : json_string(source->second))};
}

Words members_of(const Report& report, const Trace& where, const std::string& message) {
  Words members = members_of(report, where.places.empty() ? Place() : where.places[0]);
  Words callers;
  for (std::size_t i = 1; i < where.places.size(); ++i)
    callers.push_back(object(members_of(report, where.places[i])));
  extend(members, {member("message", json_string(message)), member("called_from", array(callers))});
  return members;
}

// Of notes or remarks.
template <class Item>
std::string array_of(const Report& report, const std::vector<Item>& items) {
  Words objects;
  for (const Item& item : items) objects.push_back(object(members_of(report, item.where, item.text)));
  return array(objects);
}

std::string object_of(const Report& report, const FoldedFinding& folded) {
  const Finding& finding = folded.finding;
  Words members = {member("severity", json_string(finding.severity == Severity::error ? "error" : "warning")),
                   member("kind", json_string(name_of(finding.kind)))};
  extend(members, members_of(report, finding.where, finding.what));
  extend(members,
         {member("notes", array_of(report, finding.notes)), member("advice", json_string(finding.advice)),
          member("kernel", string_or_null(finding.kernel)), member("count", join(finding.count)),
          member("only_in_debug_build", folded.is_only_in_debug ? "true" : "false")});
  return object(members);
}

std::string object_of(const Outcome& run) {
  const char* build = !run.flavour ? "" : run.flavour == Flavour::debug ? "debug" : "optimized";
  return object({member("build", string_or_null(build)), member("launches", join(run.launches)),
                 member("instructions", run.instructions ? join(*run.instructions) : null),
                 member("exit_status", run.exit.signal || run.was_stopped ? null : join(run.exit.status)),
                 member("signal", run.exit.signal ? join(run.exit.signal) : null)});
}

std::string_view name_of(Status status) {
  switch (status) {
    case Status::clean: return "clean";
    case Status::findings: return "findings";
    case Status::failed: return "failed";
    case Status::not_fully_checked: return "not-fully-checked";
  }
  return "";
}

}  // namespace

std::string as_json(const Report& report) {
  Words findings, runs;
  for (const FoldedFinding& finding : report.findings) findings.push_back(object_of(report, finding));
  for (const Outcome& run : report.runs) runs.push_back(object_of(run));
  return object({member("format_version", join(format_version)),
                 member("status", json_string(name_of(report.status()))),
                 member("exit_status", join(static_cast<int>(report.status()))),
                 member("findings", array(findings)),
                 member("not_fully_checked", array_of(report, report.gaps)),
                 member("failures", array_of(report, report.failures)), member("runs", array(runs)),
                 member("compiler_output", json_string(report.compiler_output))}) +
         "\n";
}

}  // namespace treefold::check
