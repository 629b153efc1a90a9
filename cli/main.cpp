#include <algorithm>
#include <csignal>
#include <exception>
#include <string_view>

#include "arguments.hpp"
#include "commands/compute.hpp"
#include "io/output.hpp"

namespace treefold::cli {
namespace {

// A rank whose arguments make no sense must still meet the others, or they would wait for it.
Command command_from(int count, char** arguments) {
  try {
    return parse_arguments(count, arguments);
  } catch (const std::exception& error) {
    if (std::count(arguments, arguments + count, std::string_view("--mpi")) == 0) throw;
    return [message = message_of(error)] { return refuse_on_all_ranks(message); };
  }
}

}  // namespace
}  // namespace treefold::cli

int main(int count, char** arguments) {
  using namespace treefold::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails as any other does
  try {
    return static_cast<int>(command_from(count, arguments)());
  } catch (const std::exception& error) {
    tell(message_of(error));
  }
  return static_cast<int>(Status::failed);
}
