add_executable(treefold_mpi_tests errors_test.cpp main.cpp results_test.cpp)
target_link_libraries(treefold_mpi_tests PRIVATE treefold_test_support treefold::mpi)
target_compile_options(treefold_mpi_tests PRIVATE -O0)
treefold_add_mpi_tests(mpi treefold_mpi_tests --gtest_brief=1)
