include(GNUInstallDirs)
find_package(Threads REQUIRED)

add_library(treefold_check_command STATIC
  check.cpp installation.cpp options.cpp
  cuda/build.cpp cuda/check_cuda.cpp cuda/file_names.cpp cuda/locator.cpp cuda/nvcc_flags.cpp cuda/runner.cpp
  cuda/stubs.cpp cuda/tool_output.cpp cuda/toolkit.cpp
  opencl/check_opencl.cpp opencl/kernel_files.cpp opencl/listener.cpp opencl/oclgrind_log.cpp opencl/translation.cpp
  output/characters.cpp output/print_json.cpp output/print_text.cpp output/report.cpp
  run/console.cpp run/input.cpp run/run.cpp
  system/descriptor.cpp system/files.cpp system/interruption.cpp system/process.cpp)
target_link_libraries(treefold_check_command PUBLIC treefold_check_report PRIVATE Threads::Threads)
# It mostly waits for other programs, so optimising it takes longer than it could ever save.
target_compile_options(treefold_check_command PRIVATE -O0)
file(RELATIVE_PATH to_files ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/treefold)
set_property(SOURCE installation.cpp PROPERTY COMPILE_DEFINITIONS TREEFOLD_CHECK_FOLDER_FROM_COMMAND="${to_files}")

# What the command puts into users' programs. In the build folder these lie beside it.
add_library(treefold_check_opencl MODULE opencl/preload/buffers.cpp opencl/preload/launches.cpp)
target_link_libraries(treefold_check_opencl PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(treefold_check_opencl PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# A sanitizer's library insists on being loaded first.
target_compile_options(treefold_check_opencl PRIVATE -fno-sanitize=all)
target_link_options(treefold_check_opencl PRIVATE -fno-sanitize=all)
configure_file(cuda/device_properties.cpp ${PROJECT_BINARY_DIR} COPYONLY)
add_dependencies(treefold_check_command treefold_check_opencl treefold_check_runtime)

function(treefold_install_checker folder)
  install(TARGETS treefold_check_opencl treefold_check_runtime DESTINATION ${folder})
  install(FILES ${PROJECT_BINARY_DIR}/device_properties.cpp DESTINATION ${folder})
endfunction()
