#include "build_info.hpp"

namespace treefold::cli {

std::string_view version() { return TREEFOLD_VERSION; }

std::string with_build_note(std::string_view device, std::string why_absent) {
  const std::string_view note = TREEFOLD_WHY_NO_CUDA;
  if (device.starts_with("cuda") && !note.empty()) why_absent.append("; ").append(note);
  return why_absent;
}

}  // namespace treefold::cli
