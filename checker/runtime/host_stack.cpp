#include "runtime/host_stack.hpp"

#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <span>

namespace treefold::check {
namespace {

struct Image {
  std::uint64_t bias = 0;
  std::uint64_t start = UINT64_MAX;
  std::uint64_t end = 0;
};

// The program is the first that is listed.
Image program_image() {
  Image image;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* result) {
        Image& found = *static_cast<Image*>(result);
        found.bias = info->dlpi_addr;
        for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD) continue;
          found.start = std::min<std::uint64_t>(found.start, segment.p_vaddr);
          found.end = std::max<std::uint64_t>(found.end, segment.p_vaddr + segment.p_memsz);
        }
        return 1;
      },
      &image);
  return image;
}

}  // namespace

Trace host_trace() {
  static const Image image = program_image();
  std::array<void*, 48> frames{};
  const auto count = static_cast<std::size_t>(backtrace(frames.data(), frames.size()));
  Trace trace;
  for (const void* frame : std::span(frames).first(count)) {
    const std::uint64_t address = reinterpret_cast<std::uint64_t>(frame) - image.bias;
    if (address >= image.start && address < image.end) trace.addresses.push_back(address);
  }
  return trace;
}

}  // namespace treefold::check
