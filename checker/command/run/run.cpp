#include "command/run/run.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "command/system/interruption.hpp"

namespace treefold::check {
namespace {

// After the program's end, a process that it left behind could write for ever. No pipe holds this many
// pieces.
constexpr int most_pieces_after_exit = 1024;

std::string piece_from(const Descriptor& source) { return read_some(source.number()).value_or(""); }

}  // namespace

Exit run_program(const Run& run, Input& input, Console& console) {
  const Descriptor log = open_file(run.log, O_RDWR | O_CREAT | O_NONBLOCK);
  const Descriptor nothing = open_file("/dev/null", O_WRONLY);
  // Two conduits to one place would lose the order of what goes through them.
  const Conduit errors = conduit_from_child(STDERR_FILENO);
  const Conduit output = console.is_merged() ? Conduit() : conduit_from_child(console.output());
  Streams streams{input.begin_run(), nothing.number(), nothing.number()};
  if (run.output == Output::shown) {
    streams.output = (console.is_merged() ? errors : output).theirs.number();
    streams.errors = errors.theirs.number();
  }
  console.begin_run();
  Process process(run.invocation, streams);

  LineBuffer log_lines, error_lines;
  const auto read_log = [&] {
    const std::string piece = piece_from(log);
    for (const std::string& line : log_lines.add(piece)) run.take_log_line(line);
    return !piece.empty();
  };
  const auto relay = [&] {
    const std::string printed = piece_from(output.ours), complained = piece_from(errors.ours);
    console.write_output(printed);
    console.write_errors(complained);
    if (run.take_error_line)
      for (const std::string& line : error_lines.add(complained)) run.take_error_line(line);
    return !printed.empty() || !complained.empty();
  };

  while (true) {
    const std::optional<Exit> exit = process.exit();
    throw_if_interrupted();
    if (exit) {
      for (int piece = 0; piece < most_pieces_after_exit && relay(); ++piece) throw_if_interrupted();
      while (read_log()) throw_if_interrupted();
      return *exit;
    }
    relay();
    input.forward();
    // A file is always ready, so the log is not among these.
    pollfd wanted[] = {{output.ours.number(), POLLIN, 0}, {errors.ours.number(), POLLIN, 0}, input.wanted()};
    if (!read_log()) poll(wanted, std::size(wanted), tick_milliseconds);
  }
}

}  // namespace treefold::check
