add_executable(treefold_check_instructions
  digests.cpp form_table.cpp forms.cpp gpu.cpp kernel_text.cpp samples.cpp tolerances.cpp
  contract_test.cpp decoding_test.cpp results_test.cpp)
target_link_libraries(treefold_check_instructions
  PRIVATE treefold_check_arithmetic GTest::gtest_main ${CMAKE_DL_LIBS})
target_compile_options(treefold_check_instructions PRIVATE -O1)
target_compile_definitions(treefold_check_instructions
  PRIVATE TREEFOLD_DIGESTS="${CMAKE_CURRENT_SOURCE_DIR}/digests.txt")

add_test(NAME check_instructions COMMAND treefold_check_instructions)
set_tests_properties(check_instructions PROPERTIES LABELS unit)
