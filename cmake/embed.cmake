# cmake -DNAMES=... -DPATHS=... -DOUTPUT=... -P embed.cmake writes the table of src/opencl/embedded.hpp.
cmake_minimum_required(VERSION 3.25)
set(entries "")
foreach(name path IN ZIP_LISTS NAMES PATHS)
  file(READ "${path}" text)
  string(APPEND entries "      {\"${name}\", R\"treefold(${text})treefold\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "// Written by cmake/embed.cmake.
#include \"opencl/embedded.hpp\"

std::span<const treefold::detail::opencl::EmbeddedFile> treefold::detail::opencl::embedded_files() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
")
