add_library(treefold_check_runtime SHARED
  allocation_calls.cpp attributes.cpp copy_calls.cpp crashes.cpp device_calls.cpp errors.cpp graph_calls.cpp
  host_stack.cpp host_watch.cpp launch_calls.cpp limits.cpp runtime.cpp stream_calls.cpp streams.cpp symbols.cpp)
target_link_libraries(treefold_check_runtime PRIVATE treefold_check_findings)
target_link_options(treefold_check_runtime PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(treefold_check_runtime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The time is all in the kernels, so optimising the calls around them only slows the build.
target_compile_options(treefold_check_runtime PRIVATE -O1)
