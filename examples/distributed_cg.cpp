// Conjugate gradients on the Laplacian of a grid whose rows are split unevenly among MPI ranks. The method
// magnifies any difference in rounding, yet it prints the same residuals for every number of ranks.
//   mpirun -n 5 distributed_cg [DEVICE]
#include <cstdint>
#include <cstdio>
#include <exception>
#include <vector>

#include <treefold/mpi.hpp>

namespace tf = treefold;

namespace {

constexpr int side = 60;
constexpr int points = side * side;
constexpr int steps = 150;

// This rank's rows of the matrix. Their columns count among all the points.
struct Rows {
  std::vector<std::int32_t> offsets = {0};
  std::vector<std::int32_t> columns;
  std::vector<double> values;

  Rows(int first, int count) {
    for (int point = first; point < first + count; ++point) {
      const int left = point % side > 0 ? point - 1 : -1;
      const int right = point % side < side - 1 ? point + 1 : -1;
      for (const int column : {point - side, left, point, right, point + side}) {
        if (column < 0 || column >= points) continue;
        columns.push_back(column);
        values.push_back(column == point ? 4 : -1);
      }
      offsets.push_back(static_cast<std::int32_t>(columns.size()));
    }
  }
};

// Later ranks get more rows than earlier ones.
struct Split {
  std::vector<int> firsts;
  std::vector<int> counts;

  explicit Split(int ranks) {
    const auto first = [&](double rank) { return static_cast<int>(points * rank * rank / ranks / ranks); };
    for (int rank = 0; rank < ranks; ++rank) {
      firsts.push_back(first(rank));
      counts.push_back(first(rank + 1) - first(rank));
    }
  }
};

// Returns r.r at the start and after each step, for A x = 1.
std::vector<double> solve(MPI_Comm ranks, const tf::Executor& executor) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(ranks, &rank);
  MPI_Comm_size(ranks, &size);
  const Split split(size);
  const int count = split.counts[rank];
  const Rows rows(split.firsts[rank], count);
  const auto offsets = tf::to_device(executor, rows.offsets);
  const auto columns = tf::to_device(executor, rows.columns);
  const auto values = tf::to_device(executor, rows.values);
  const tf::CsrPlan matrix(executor, {offsets.view(), columns.view(), values.view(), {count, points}});

  auto x = tf::to_device(executor, std::vector<double>(count, 0.0));
  auto r = tf::to_device(executor, std::vector<double>(count, 1.0));  // the residual
  auto p = tf::to_device(executor, std::vector<double>(count, 1.0));  // the direction
  tf::Buffer<double> ap(executor, {count});
  tf::Buffer<double> whole_p(executor, {points});
  std::vector<double> gathered(points);

  std::vector<double> history = {tf::mpi::dot(ranks, executor, r, r)};
  for (int step = 0; step < steps; ++step) {
    // A real solver would fetch only its neighbours' edges. Either way, moving numbers rounds nothing.
    MPI_Allgatherv(p.to_vector().data(), count, MPI_DOUBLE, gathered.data(), split.counts.data(),
                   split.firsts.data(), MPI_DOUBLE, ranks);
    whole_p.copy_from_host(gathered.data(), whole_p.size_bytes());
    tf::matvec(executor, matrix, whole_p, ap);
    const double alpha = history[step] / tf::mpi::dot(ranks, executor, p, ap);
    tf::axpby(executor, alpha, p, 1, x);
    tf::axpby(executor, -alpha, ap, 1, r);
    history.push_back(tf::mpi::dot(ranks, executor, r, r));
    tf::axpby(executor, 1, r, history[step + 1] / history[step], p);
  }
  return history;
}

// Whether the method converged, with the residuals that one rank gets by itself on the CPU.
bool report(const std::vector<double>& history) {
  for (int step = 0; step <= steps; step += steps / 5)
    std::printf("step %3d: r.r = %.17g\n", step, history[step]);
  const bool same = history == solve(MPI_COMM_SELF, tf::on_cpu());
  std::puts(same ? "The same bits as on one rank." : "The bits DIFFER from those on one rank.");
  return same && history.back() < 1e-18;
}

}  // namespace

int main(int count, char** arguments) try {
  MPI_Init(&count, &arguments);  // by default, MPI ends the program on any error of its own
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::vector<double> history = solve(MPI_COMM_WORLD, tf::on_device(count > 1 ? arguments[1] : "cpu"));
  const bool good = rank > 0 || report(history);
  MPI_Finalize();
  return good ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "distributed_cg: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
