find_package(GTest REQUIRED)
add_executable(comparison_test comparison_test.cpp)
target_link_libraries(comparison_test PRIVATE treefold_commands GTest::gtest_main)
add_test(NAME cli.comparison COMMAND comparison_test)
