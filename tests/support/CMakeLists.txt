add_library(treefold_test_support STATIC
  array.cpp backends.cpp case.cpp check.cpp coefficient.cpp cuts.cpp data.cpp expect_error.cpp hash_cases.cpp layout.cpp
  lengths.cpp placed_array.cpp product_case.cpp product_check.cpp ragged_case.cpp ragged_check.cpp ragged_data.cpp
  random_case.cpp reference.cpp reference_formulas.cpp report.cpp stage.cpp types.cpp)
target_include_directories(treefold_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(treefold_test_support PUBLIC treefold GTest::gtest)
target_compile_definitions(treefold_test_support PUBLIC
  TREEFOLD_TEST_CUDA=$<BOOL:${TREEFOLD_CUDA}> TREEFOLD_TEST_OPENCL=$<BOOL:${TREEFOLD_OPENCL}>)
if(TREEFOLD_OPENCL)
  target_include_directories(treefold_test_support SYSTEM PUBLIC ${TREEFOLD_OPENCL_HEADERS})
endif()
# The reference and the generated data must round each step, and are too slow unoptimised in any build type.
target_compile_options(treefold_test_support PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-O2>")
