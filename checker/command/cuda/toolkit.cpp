#include "command/cuda/toolkit.hpp"

#include <cstdlib>
#include <set>
#include <stdexcept>

#include "command/system/files.hpp"
#include "command/system/process.hpp"
#include "report/text.hpp"

namespace treefold::check {

std::string find_nvcc() {
  if (const char* named = std::getenv("CUDACXX"); named && *named) {
    std::string path = find_program(named);
    if (path.empty()) throw std::runtime_error(join("CUDACXX names '", named, "', which is not there"));
    return path;
  }
  const char* home = std::getenv("CUDA_HOME");
  for (const std::string& name :
       Words{"nvcc", home ? join(home, "/bin/nvcc") : "", "/usr/local/cuda/bin/nvcc"}) {
    if (std::string path = find_program(name); !path.empty()) return path;
  }
  throw std::runtime_error(
      "there is no nvcc on the PATH, in CUDA_HOME or in /usr/local/cuda; install the CUDA toolkit (no driver "
      "is "
      "needed), or name nvcc in CUDACXX");
}

std::string architecture_to_compile(const std::string& nvcc, const std::string& wanted) {
  const ToolResult listing = run_tool({{nvcc, "--list-gpu-arch"}});
  std::set<int> known;
  for (const std::string& line : split(listing.output, '\n'))
    if (line.starts_with("compute_")) known.insert(leading_number(after(line, "_")));
  if (known.empty())
    throw std::runtime_error(join("'", nvcc, "' lists no architectures; is it nvcc 11.1 or newer?"));
  if (known.contains(leading_number(wanted))) return wanted;
  const auto newer = known.upper_bound(leading_number(wanted));
  return join(newer == known.begin() ? *newer : *std::prev(newer));
}

bool is_library_header(const std::string& file) {
  const std::string real = real_path(file);
  if (starts_with_any(real, {"/usr/include/", "/usr/lib/", "/usr/local/include/"})) return true;
  if (contains(real, "/include/c++/") || contains(real, "/lib/gcc/")) return true;
  // A toolkit, or a copy of CUB and Thrust, may lie anywhere.
  for (std::string folder = folder_of(real); folder.size() > 1; folder = folder_of(folder)) {
    for (const char* landmark : {"/cuda_runtime.h", "/cub/cub.cuh", "/thrust/version.h", "/cuda/std/version"})
      if (is_file(folder + landmark)) return true;
  }
  return false;
}

}  // namespace treefold::check
