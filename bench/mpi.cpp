// Times a sum over MPI ranks against the usual way: a local sum, and then MPI_Allreduce. Each rank has one
// thread.
//   mpirun -n 16 treefold_bench_mpi [timings.json]
#include <algorithm>
#include <cstdio>
#include <exception>
#include <functional>
#include <vector>

#include <treefold/mpi.hpp>

#include "report.hpp"

namespace tf = treefold;

namespace {

constexpr int repeats = 31;

double element(std::int64_t index) { return 1.0 / static_cast<double>(1 + index * 7919 % 10007); }

// The slowest rank's, in microseconds.
double time_of(const std::function<void()>& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  double time = 1e6 * (MPI_Wtime() - start);
  MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return time;
}

// The contenders take turns, so that a busy moment costs all alike.
std::vector<double> median_times(const std::vector<std::function<void()>>& contenders) {
  std::vector<std::vector<double>> times(contenders.size());
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t k = 0; k < contenders.size(); ++k) times[k].push_back(time_of(contenders[k]));
  }
  std::vector<double> medians;
  for (auto& some : times) {
    std::ranges::sort(some);
    medians.push_back(some[repeats / 2]);
  }
  return medians;
}

double sum_on_one_rank(std::int64_t length) {
  std::vector<double> whole(length);
  for (std::int64_t index = 0; index < length; ++index) whole[index] = element(index);
  return tf::reduce(tf::on_cpu({.threads = 1}), whole, tf::sum);
}

// With `shift`, the shares start at odd places, which takes the most blocks.
void compare(tf::bench::Report& report, std::int64_t length, std::int64_t shift, int rank, int ranks) {
  const auto first_of = [&](int which) {
    return which % ranks == 0
               ? which / ranks * length
               : length * which / ranks + (shift == 0 ? 0 : (shift * which) % (length / ranks));
  };
  std::vector<double> mine(first_of(rank + 1) - first_of(rank));
  for (std::int64_t index = 0; index < std::ssize(mine); ++index)
    mine[index] = element(first_of(rank) + index);
  std::vector<double> scanned(mine.size());

  const auto cpu = tf::on_cpu({.threads = 1});
  double total = 0;
  const auto times = median_times({
      [&] { total = tf::mpi::allreduce(MPI_COMM_WORLD, cpu, mine, tf::sum); },
      [&] {
        double drifting = tf::reduce(cpu, mine, tf::sum);
        MPI_Allreduce(MPI_IN_PLACE, &drifting, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
      },
      [&] { tf::mpi::scan(MPI_COMM_WORLD, cpu, mine, scanned, tf::sum); },
      [&] {
        const double own = tf::reduce(cpu, mine, tf::sum);
        double before = 0;
        MPI_Exscan(&own, &before, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        tf::scan(cpu, mine, scanned, tf::sum, {.initial = rank == 0 ? 0 : before});
      },
  });
  tf::mpi::scan(MPI_COMM_WORLD, cpu, mine, scanned, tf::sum);
  double last = scanned.back();
  MPI_Bcast(&last, 1, MPI_DOUBLE, ranks - 1, MPI_COMM_WORLD);
  if (rank > 0) return;
  tf::bench::Row row = {.group = "mpi",
                        .call = "reduce",
                        .dtype = "float64",
                        .shape = {length},
                        .note = shift == 0 ? "even" : "uneven",
                        .correct = total == sum_on_one_rank(length),
                        .times = {{"treefold", times[0]}, {"the usual way", times[1]}}};
  report.add(row);
  row.call = "scan";
  row.correct = last == total;
  row.times = {{"treefold", times[2]}, {"the usual way", times[3]}};
  report.add(row);
}

}  // namespace

int main(int count, char** arguments) try {
  MPI_Init(&count, &arguments);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  tf::bench::Report report({}, count > 1 && rank == 0 ? arguments[1] : "");
  if (rank == 0) report.describe("ranks", std::to_string(ranks));
  for (const int bits : {16, 22, 28}) {
    for (const int shift : {0, 37}) compare(report, std::int64_t{1} << bits, shift, rank, ranks);
  }
  report.save();
  MPI_Finalize();
  return report.all_correct() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "treefold_bench_mpi: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
