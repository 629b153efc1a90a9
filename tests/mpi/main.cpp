// Every rank runs every test, and mpirun fails if any of them does.
#include <gtest/gtest.h>

#include "support/expect_error.hpp"
#include "treefold/mpi.hpp"

int main(int count, char** arguments) {
  const auto expect_refusal = [] {
    treefold::test::expect_error(treefold::ErrorKind::value, {"between MPI_Init and MPI_Finalize"},
                                 [] { treefold::mpi::check_same(MPI_COMM_WORLD, ""); });
  };
  testing::InitGoogleTest(&count, arguments);
  expect_refusal();
  MPI_Init(&count, &arguments);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  expect_refusal();
  return testing::UnitTest::GetInstance()->Failed() ? 1 : status;
}
