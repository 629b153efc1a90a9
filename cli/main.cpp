#include <csignal>
#include <exception>
#include <new>

#include "arguments.hpp"
#include "io/output.hpp"

int main(int count, char** arguments) {
  using namespace treefold::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails as any other does
  try {
    return static_cast<int>(parse_arguments(count, arguments)());
  } catch (const std::bad_alloc&) {
    tell("out of memory");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return static_cast<int>(Status::failed);
}
