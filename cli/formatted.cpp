#include "formatted.hpp"

namespace treefold::cli {

std::string format_erased(fmt::string_view pattern, fmt::format_args parts) {
  return fmt::vformat(pattern, parts);
}

}  // namespace treefold::cli
