#include "commands/devices.hpp"

#include "build_info.hpp"
#include "io/output.hpp"
#include "treefold/treefold.hpp"

namespace treefold::cli {

Status list_devices() {
  for (const auto& [name, available, description] : devices()) {
    print(formatted("{:<8} {:<10} {}\n", name, available ? "available" : "absent",
                    available ? description : with_build_note(name, description)));
  }
  return Status::done;
}

}  // namespace treefold::cli
