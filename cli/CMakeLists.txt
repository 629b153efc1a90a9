set(TREEFOLD_WHY_NO_CUDA "" CACHE STRING "Why CUDA is left out, for `treefold devices` to show")

# Reading and writing files, which an example needs too.
add_library(treefold_files STATIC
  array.cpp formatted.cpp sparse.cpp
  formats/destination.cpp formats/fields.cpp formats/files.cpp formats/matrix_market.cpp formats/matrix_market_header.cpp
  formats/npy.cpp formats/npy_header.cpp formats/numbers.cpp formats/target.cpp formats/text.cpp
  formats/table/cells.cpp formats/table/columns.cpp formats/table/delimiter.cpp formats/table/first_row.cpp
  formats/table/form.cpp formats/table/header.cpp formats/table/notation.cpp formats/table/options.cpp
  formats/table/pack.cpp formats/table/plain_cells.cpp formats/table/rows.cpp formats/table/sample.cpp
  formats/table/selection.cpp formats/table/spelling.cpp formats/table/table.cpp formats/table/values.cpp
  formats/table/words.cpp
  io/descriptor.cpp io/encoding.cpp io/input.cpp io/interruption.cpp io/lines.cpp io/output.cpp io/temporary_file.cpp)
target_include_directories(treefold_files PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Header-only, so that the binary runs where neither package is installed.
target_link_libraries(treefold_files PUBLIC treefold::treefold fmt::fmt-header-only)

# The rest but for the command line itself, so that tests can link it.
add_library(treefold_commands STATIC
  build_info.cpp comparison.cpp computation.cpp placement.cpp promotion.cpp
  commands/compare.cpp commands/compute.cpp commands/devices.cpp commands/matvec.cpp)
target_link_libraries(treefold_commands PUBLIC treefold_files)
add_subdirectory(streaming)
set_property(SOURCE build_info.cpp PROPERTY COMPILE_DEFINITIONS
  TREEFOLD_VERSION="${PROJECT_VERSION}" TREEFOLD_WHY_NO_CUDA="${TREEFOLD_WHY_NO_CUDA}")

add_executable(treefold_cli arguments.cpp main.cpp)
target_link_libraries(treefold_cli PRIVATE treefold_commands treefold_check_command CLI11::CLI11)
set_target_properties(treefold_cli PROPERTIES OUTPUT_NAME treefold RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Optimising CLI11 and fmt takes longer than it could ever save.
set_property(SOURCE arguments.cpp formatted.cpp PROPERTY COMPILE_OPTIONS -O0)
