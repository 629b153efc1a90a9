// The .cl files, which cmake/embed.cmake puts in the library.
#pragma once

#include <span>
#include <string_view>

namespace treefold::detail::opencl {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

std::span<const EmbeddedFile> embedded_files();

}  // namespace treefold::detail::opencl
