#include "command/installation.hpp"

#include <stdexcept>

#include "command/system/files.hpp"
#include "report/text.hpp"

namespace treefold::check {

std::string installed_file(const std::string& name) {
  // A build folder and the wheel keep these files beside the command.
  const std::string beside = folder_of(real_path("/proc/self/exe"));
  const std::string in_prefix = join(beside, "/", TREEFOLD_CHECK_FOLDER_FROM_COMMAND);
  for (const std::string& folder : {beside, in_prefix}) {
    if (const std::string path = join(folder, "/", name); is_file(path)) return real_path(path);
  }
  throw std::runtime_error(
      join("this copy of treefold is incomplete: ", name, " is neither in ", beside, " nor in ", in_prefix));
}

}  // namespace treefold::check
