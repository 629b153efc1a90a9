#include "command/system/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "command/system/descriptor.hpp"
#include "command/system/files.hpp"
#include "command/system/interruption.hpp"

namespace treefold::check {
namespace {

Words environment_with(const Words& settings) {
  Words all = settings;
  for (char** entry = environ; *entry; ++entry) {
    bool is_replaced = false;
    for (const std::string& setting : settings) is_replaced |= before(setting, "=") == before(*entry, "=");
    if (!is_replaced) all.emplace_back(*entry);
  }
  return all;
}

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t parent_of(const std::string& id) {
  const Descriptor file(open(("/proc/" + id + "/status").c_str(), O_RDONLY | O_CLOEXEC));
  return leading_number(after(read_some(file.number()).value_or(""), "\nPPid:\t"));
}

// A process group would be simpler, but would take the children out of reach of Ctrl-Z and the terminal.
void kill_with_descendants(pid_t id) {
  kill(id, SIGSTOP);  // so that it starts no more
  for (const std::string& name : names_in("/proc")) {
    if (const pid_t other = leading_number(name); other > 0 && parent_of(name) == id)
      kill_with_descendants(other);
  }
  kill(id, SIGKILL);
}

}  // namespace

Process::Process(const Invocation& invocation, Streams streams) {
  Words words = invocation.words;
  Words environment = environment_with(invocation.environment);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
  if (!invocation.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, invocation.folder.c_str());
  const int error = posix_spawnp(&id_, words[0].c_str(), &actions, nullptr, pointers_to(words).data(),
                                 pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    fail_with_errno("cannot run '" + words[0] + "'");
  }
}

Process::~Process() {
  if (exit_) return;
  kill_with_descendants(id_);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<Exit> Process::exit() {
  int status = 0;
  if (!exit_ && waitpid(id_, &status, WNOHANG) == id_)
    exit_ = WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{.status = WEXITSTATUS(status)};
  return exit_;
}

ToolResult run_tool(const Invocation& invocation, const std::atomic<bool>& cancelled) {
  const Descriptor nothing = open_file("/dev/null", O_RDONLY);
  const Conduit conduit = conduit_from_child(nothing.number());
  Process process(invocation, {nothing.number(), conduit.theirs.number(), conduit.theirs.number()});
  std::string output;
  while (true) {
    const std::optional<Exit> exit = process.exit();
    throw_if_interrupted();
    if (cancelled) throw Interrupted();
    const std::string piece = read_some(conduit.ours.number()).value_or("");
    output += piece;
    if (exit && piece.empty()) return {*exit, output};
    pollfd readable{conduit.ours.number(), POLLIN, 0};
    if (piece.empty()) poll(&readable, 1, tick_milliseconds);
  }
}

}  // namespace treefold::check
