add_executable(treefold_check_unit fuzz_test.cpp knowledge_test.cpp machine_test.cpp parser_test.cpp rig.cpp)
target_link_libraries(treefold_check_unit PRIVATE treefold_check_findings GTest::gtest_main)
target_compile_definitions(treefold_check_unit PRIVATE SAMPLE_PTX="${CMAKE_CURRENT_SOURCE_DIR}/sample.ptx")
target_compile_options(treefold_check_unit PRIVATE -O0)
add_test(NAME checker.unit COMMAND treefold_check_unit)

if(TREEFOLD_CUDA)
  # Compiling it is the test.
  add_library(treefold_check_abi OBJECT cuda_abi.cpp)
  target_link_libraries(treefold_check_abi PRIVATE treefold_check_ptx CUDA::toolkit)
endif()
