#include "command/output/report.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <tuple>
#include <utility>

#include "report/text.hpp"

namespace treefold::check {
namespace {

Place place_of(const Trace& trace) { return trace.places.empty() ? Place() : trace.places[0]; }

using Identity = std::tuple<Kind, Place, Place, std::string>;

Identity identity_of(const Finding& finding) {
  Place place = place_of(finding.where), other;
  const std::string kernel = place.line == 0 ? finding.kernel : "";
  if (finding.kind == Kind::race && !finding.notes.empty()) other = place_of(finding.notes[0].where);
  if (other < place) std::swap(place, other);
  return {finding.kind, place, other, kernel};
}

bool is_graver(const Finding& one, const Finding& other) {
  return one.severity == other.severity ? one.breadth > other.breadth : one.severity == Severity::error;
}

// In the order of their first appearance, with their counts added up.
std::vector<Finding> folded(const std::vector<Finding>& findings) {
  std::vector<Finding> distinct;
  std::map<Identity, std::size_t> indices;
  for (const Finding& finding : findings) {
    const auto [entry, is_new] = indices.emplace(identity_of(finding), distinct.size());
    if (is_new) {
      distinct.push_back(finding);
      continue;
    }
    Finding& kept = distinct[entry->second];
    const std::int64_t count = kept.count + finding.count;
    if (is_graver(finding, kept)) kept = finding;
    kept.count = count;
  }
  return distinct;
}

// A later run meets the same faults again, so its counts are not added.
void add_finding(Report& report, const Finding& finding) {
  for (FoldedFinding& known : report.findings) {
    if (identity_of(known.finding) != identity_of(finding)) continue;
    if (is_graver(finding, known.finding)) known.finding = finding;
    return;
  }
  report.findings.push_back({finding, !report.runs.empty()});
}

void add_gap(Report& report, const Remark& gap) {
  const std::string text = (report.runs.empty() ? "" : "in the -G build, ") + gap.text;
  for (const Remark& known : report.gaps) {
    if (place_of(known.where) == place_of(gap.where) && (known.text == gap.text || known.text == text))
      return;
  }
  report.gaps.push_back({gap.where, text});
}

void add_ending(Report& report, const Outcome& outcome) {
  const bool is_first = report.runs.empty();
  const std::string program = is_first ? "the program" : "the program's -G build";
  if (const int signal = outcome.exit.signal) {
    const std::string& cause = outcome.crash.text;
    report.failures.push_back(
        {outcome.crash.where, join(program, " was killed by signal ", signal, " (", strsignal(signal), ")",
                                   cause.empty() ? "" : ": ", cause)});
  } else if (outcome.was_stopped) {
    return;
  } else if (outcome.exit.status != 0) {
    if (!is_first && report.runs[0].exit.status == outcome.exit.status) return;
    // A fault, or something that was not run, explains a program's giving up.
    const bool is_explained = !outcome.gaps.empty() || !report.findings.empty();
    (is_explained ? report.notes : report.failures)
        .push_back({.text = join(program, " exited with status ", outcome.exit.status)});
  } else if (outcome.launches == 0 && report.findings.empty()) {
    report.gaps.push_back({.text = join(program, " launched no kernel under the checker")});
  }
}

}  // namespace

void Report::add(Outcome outcome) {
  for (const Finding& finding : folded(outcome.findings)) add_finding(*this, finding);
  // A fault that only this run shows explains the first one's giving up, too.
  if (!runs.empty() && !findings.empty())
    std::ranges::move(std::exchange(failures, {}), std::back_inserter(notes));
  for (const Remark& gap : outcome.gaps) add_gap(*this, gap);
  add_ending(*this, outcome);
  outcome.findings.clear();
  runs.push_back(std::move(outcome));
}

Status Report::status() const {
  if (!findings.empty()) return Status::findings;
  if (!failures.empty()) return Status::failed;
  return gaps.empty() ? Status::clean : Status::not_fully_checked;
}

}  // namespace treefold::check
