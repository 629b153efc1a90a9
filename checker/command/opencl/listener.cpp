#include "command/opencl/listener.hpp"

#include "command/opencl/preload/launch_line.hpp"
#include "command/opencl/translation.hpp"
#include "command/output/print.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::string_view fatal_headline = "OCLGRIND FATAL ERROR";

}  // namespace

void OclgrindListener::take_log_line(const std::string& line) {
  if (line == launch_line) {
    ++outcome_.launches;
    console_.show_progress(work_of(outcome_) + " under Oclgrind");
    return;
  }
  if (line.empty()) return;
  // A fatal error's reason is at the margin too.
  const bool is_reason = entry_.size() == 1 && entry_[0].starts_with(fatal_headline);
  if (!line.starts_with('\t') && !is_reason) end_entry();
  entry_.push_back(line);
}

void OclgrindListener::end_entry() {
  if (entry_.empty()) return;
  LogEntry entry = parse_entry(entry_);
  entry_.clear();
  files_.locate(entry, report_);
  Trace where;
  if (!entry.sites.empty() && entry.sites[0].place.line > 0) where.places = {entry.sites[0].place};

  if (only_stages_unwritten_value(entry)) {
    staged_.try_emplace(entry.kernel, where);
  } else if (auto finding = finding_for(entry)) {
    if (const auto staged = staged_.find(entry.kernel);
        staged != staged_.end() && finding->kind == Kind::uninitialized_read)
      finding->notes.push_back({staged->second, "an unwritten value first went into local memory here"});
    outcome_.findings.push_back(*finding);
  } else if (entry.headline.starts_with(fatal_headline)) {
    add_fatal_error(entry.others.empty() ? entry.headline : entry.others[0], where);
  } else if (contains(entry.headline, "suppressing further errors")) {
    outcome_.gaps.push_back({.text = join("Oclgrind stopped reporting after ",
                                          leading_number(after(entry.headline, ": ")), " faults")});
  } else {
    outcome_.gaps.push_back({where, "Oclgrind says: " + entry.headline});
  }
}

void OclgrindListener::add_fatal_error(const std::string& reason, const Trace& where) {
  outcome_.gaps.push_back({where, "Oclgrind cannot run a kernel: " + reason});
}

void OclgrindListener::take_error_line(const std::string& line) {
  if (previous_error_line_.starts_with(fatal_headline)) {
    add_fatal_error(line, {});
  } else if (previous_error_line_.starts_with("Oclgrind - OpenCL runtime error")) {
    failed_call_ = trimmed(after(line, "Function:"));
  } else if (line.starts_with("\tError:")) {
    // A program may well try a query or an allocation that fails. Work that was refused was not checked.
    const std::string_view error = trimmed(after(line, ":"));
    has_unbuilt_program_ |= is_one_of(failed_call_, {"clBuildProgram", "clCompileProgram", "clLinkProgram"});
    if (failed_call_.starts_with("clEnqueue"))
      outcome_.gaps.push_back(
          {.text = join(failed_call_, " failed with ", error, ", so its work was not run")});
    failed_call_.clear();
  }
  previous_error_line_ = line;
}

Outcome OclgrindListener::finish(Exit exit) {
  end_entry();
  // A program that gives up over this could not be built, which its exit status then says.
  if (has_unbuilt_program_ && exit.is_success())
    outcome_.gaps.push_back({.text = "a kernel did not compile"});
  outcome_.exit = exit;
  return outcome_;
}

}  // namespace treefold::check
