target_sources(treefold_test_support PRIVATE hash.cu)
target_link_libraries(treefold_test_support PUBLIC CUDA::cudart_static)

add_executable(treefold_cuda_tests
  block_test.cu graphs_test.cpp launch_test.cu memory_test.cpp presort_test.cpp ragged_test.cpp
  streams_test.cpp tilings_test.cpp warp_test.cu)
target_link_libraries(treefold_cuda_tests PRIVATE treefold_test_support GTest::gtest_main)
# The collectives must keep their bits under the most careless flags that a user could choose.
target_compile_options(treefold_cuda_tests PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-O0> "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;--extended-lambda;-Xcompiler=-O1>")
add_test(NAME cuda COMMAND treefold_cuda_tests)
set_tests_properties(cuda PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests\\.\n\\[  SKIPPED")
