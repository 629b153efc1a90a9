add_library(treefold_small_kernels OBJECT ../conformance/main.cpp collectives_test.cpp every_kernel_test.cpp)
target_link_libraries(treefold_small_kernels PUBLIC treefold_test_support treefold_opencl_bindings)
target_compile_options(treefold_small_kernels PUBLIC -O0 -ffp-contract=off)

add_executable(treefold_opencl_tests contract_test.cpp plan_test.cpp queues_test.cpp source_test.cpp)
target_link_libraries(treefold_opencl_tests PRIVATE treefold_small_kernels)
treefold_add_opencl_test(opencl COMMAND treefold_opencl_tests --gtest_filter=-EveryKernel.*)

add_executable(treefold_under_oclgrind keep_buffers.cpp)
target_link_libraries(treefold_under_oclgrind PRIVATE treefold_small_kernels)
set_target_properties(treefold_under_oclgrind PROPERTIES ENABLE_EXPORTS ON)
treefold_add_opencl_test(oclgrind
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh $<TARGET_FILE:treefold_under_oclgrind>)
