find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(treefold_cpu_tests
  instruction_set_test.cpp keys_test.cpp memory_test.cpp plan_test.cpp read_order_test.cpp same_bits_test.cpp
  segment_split_test.cpp split_test.cpp stores_test.cpp threads_test.cpp transpose_test.cpp)
target_include_directories(treefold_cpu_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_compile_options(treefold_cpu_tests PRIVATE -ffp-contract=off)
target_link_libraries(treefold_cpu_tests PRIVATE treefold GTest::gtest_main OpenMP::OpenMP_CXX)
set_source_files_properties(instruction_set_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "TREEFOLD_OBJDUMP=\"${CMAKE_OBJDUMP}\";TREEFOLD_LIBRARY=\"$<TARGET_FILE:treefold>\"")
add_test(NAME cpu COMMAND treefold_cpu_tests)

add_executable(treefold_guarded_tests guarded_memory.cpp guarded_test.cpp)
target_include_directories(treefold_guarded_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(treefold_guarded_tests PRIVATE treefold GTest::gtest_main)
add_test(NAME cpu_guarded COMMAND treefold_guarded_tests)
