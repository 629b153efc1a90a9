// `treefold devices`.
#pragma once

#include "status.hpp"

namespace treefold::cli {

// One line for each device: its name, "available" or "absent", and what it is or why it is absent.
Status list_devices();

}  // namespace treefold::cli
