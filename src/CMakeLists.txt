add_library(treefold
  accumulator.cpp axpby.cpp buffer.cpp call.cpp csr.cpp dims.cpp division.cpp dot.cpp executor.cpp fault.cpp grouping.cpp
  matvec.cpp names.cpp recurrence.cpp reduce.cpp scan.cpp segments.cpp
  accumulate/chunk.cpp accumulate/finish.cpp accumulate/progress.cpp accumulate/saved.cpp accumulate/summary.cpp
  accumulate/totals.cpp ranks/agreement.cpp ranks/calls.cpp
  checks/factors.cpp checks/overlap.cpp checks/types.cpp checks/views.cpp
  plan/crosswise.cpp plan/direct.cpp plan/grid.cpp plan/lines.cpp plan/tile_walk.cpp plan/tiles.cpp plan/windows.cpp)
add_library(treefold::treefold ALIAS treefold)
target_compile_features(treefold PUBLIC cxx_std_20)
target_include_directories(treefold
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(treefold PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
set_target_properties(treefold PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_subdirectory(c)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(opencl)
