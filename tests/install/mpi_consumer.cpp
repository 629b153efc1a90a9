#include <vector>

#include <treefold/mpi.hpp>

// Run on three ranks.
int main(int count, char** arguments) try {
  MPI_Init(&count, &arguments);
  const std::vector<float> mine = {1.5F, 2};
  const float total = treefold::mpi::allreduce(MPI_COMM_WORLD, treefold::on_cpu(), mine, treefold::sum);
  MPI_Finalize();
  return total == 10.5F ? 0 : 1;
} catch (const treefold::Error&) {
  return 2;
}
