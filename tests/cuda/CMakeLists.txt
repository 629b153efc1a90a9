target_sources(treefold_test_support PRIVATE hash.cu)
target_link_libraries(treefold_test_support PUBLIC CUDA::cudart_static)

add_executable(treefold_cuda_tests graphs_test.cpp memory_test.cpp streams_test.cpp tilings_test.cpp)
target_link_libraries(treefold_cuda_tests PRIVATE treefold_test_support GTest::gtest_main)
target_compile_options(treefold_cuda_tests PRIVATE -O0)
add_test(NAME cuda COMMAND treefold_cuda_tests)
set_tests_properties(cuda PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  \\] 0 tests\\.\n\\[  SKIPPED")
