#include "command/cuda/runner.hpp"

#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "command/cuda/locator.hpp"
#include "command/output/characters.hpp"
#include "command/output/print.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

// Turns the messages of one run into its outcome.
struct Listener {
  const FileNames& names;
  Console& console;
  const Report& earlier;
  Locator locator;
  std::int64_t budget;
  Outcome outcome;
  bool has_heard_the_end = false;

  void operator()(Finding finding) {
    // -G forgets where a header's function was inlined, so a known fault would look like a new one.
    const auto is_alike = [&](const FoldedFinding& known) {
      return known.finding.kind == finding.kind && known.finding.kernel == finding.kernel;
    };
    if (locator.is_only_in_headers(finding.where) && std::ranges::any_of(earlier.findings, is_alike)) return;
    finding.where = locator.shown(finding.where, finding.kernel);
    finding.what = names.restored(finding.what);
    for (Note& note : finding.notes) note.where = locator.shown(note.where, finding.kernel);
    outcome.findings.push_back(std::move(finding));
  }

  void operator()(const Gap& gap) {
    outcome.gaps.push_back({locator.shown(gap.where), names.restored(gap.text)});
    outcome.was_stopped |= gap.stops;
  }

  void operator()(const Crash& crash) { outcome.crash = {locator.shown(crash.where), crash.text}; }

  void operator()(const Progress& progress) {
    outcome.launches = progress.launches;
    outcome.instructions = progress.instructions;
    has_heard_the_end = progress.is_final;
    if (progress.kernel.empty()) return;
    const auto percent = static_cast<std::int64_t>(100.0 * progress.instructions / budget);
    console.show_progress(join(outcome.flavour == Flavour::debug ? "with -G, " : "", work_of(outcome), " (",
                               percent, "% of the budget), in ", harmless(shortened(progress.kernel, 60))));
  }

  void take(const std::string& line) {
    std::optional<Message> message;
    try {
      message = read_message(line);
    } catch (const std::runtime_error& error) {
      outcome.gaps.push_back({.text = error.what()});
    }
    if (message) std::visit(*this, *message);
  }
};

}  // namespace

void Runner::run(const std::string& program, std::optional<Flavour> flavour) {
  const std::string stem = scratch / join("run-", report.runs.size());
  settings.messages = stem + ".messages";
  settings.budget = options.budget * (flavour == Flavour::debug ? debug_budget_factor : 1);
  write_file(stem + ".settings", to_line(settings) + "\n");

  Listener listener{names,           console,
                    report,          Locator(find_program(program), names, report),
                    settings.budget, {.flavour = flavour, .instructions = 0}};
  Run run{.invocation = {{program}, {join(settings_variable, "=", stem, ".settings")}},
          .output = report.runs.empty() ? Output::shown : Output::discarded,
          .log = settings.messages,
          .take_log_line = [&](const std::string& line) { listener.take(line); }};
  extend(run.invocation.words, options.program_arguments);
  listener.outcome.exit = run_program(run, input, console);
  if (listener.outcome.launches > 0 && listener.outcome.exit.signal == 0 && !listener.has_heard_the_end)
    listener.outcome.gaps.push_back(
        {.text = "the program ended in a way that skips the checker's last reports, as exec does"});
  report.add(std::move(listener.outcome));
}

Settings settings_for(const Options& options, const std::string& architecture) {
  Settings settings{.card = card_for(leading_number(architecture))};
  Card& card = settings.card;
  const Card real = card;
  for (const Limit& limit : options.limits) card.*limit.field = limit.value;
  // A block that is allowed must also fit on a multiprocessor, and opting in must not get round a limit.
  if (card.shared_per_block != real.shared_per_block) card.shared_per_block_opt_in = card.shared_per_block;
  card.shared_per_multiprocessor +=
      std::max<std::int64_t>(0, card.shared_per_block - real.shared_per_block_opt_in);
  card.registers_per_multiprocessor = std::max(card.registers_per_multiprocessor, card.registers_per_block);
  card.most_multiprocessors = std::max(card.most_multiprocessors, card.multiprocessors);
  settings.memory_limit = options.memory_limit.value_or(sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE));
  return settings;
}

}  // namespace treefold::check
