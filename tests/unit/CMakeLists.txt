add_executable(treefold_unit
  accumulator_test.cpp buffer_test.cpp exp_log_test.cpp gpu_plan_test.cpp half_test.cpp launch_limits_test.cpp lines_test.cpp
  names_test.cpp overlap_test.cpp ranks_test.cpp saved_test.cpp view_test.cpp window_plan_test.cpp)
target_link_libraries(treefold_unit PRIVATE treefold_test_support GTest::gtest_main)

# Only the sweeps gain more from optimisation than it costs.
target_compile_options(treefold_unit PRIVATE -O0)
set_source_files_properties(exp_log_test.cpp half_test.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_test(NAME unit COMMAND treefold_unit)
set_tests_properties(unit PROPERTIES LABELS unit)
