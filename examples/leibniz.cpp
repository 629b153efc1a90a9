// Pi from a billion terms of the Leibniz series, with no array and no kernel of our own. Compiled with nvcc,
// it runs on CUDA too.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <set>

#include "treefold/treefold.hpp"

namespace tf = treefold;

struct LeibnizTerm {
  TREEFOLD_HOST_DEVICE double operator()(std::int64_t i) const {
    return (i % 2 == 0 ? 4.0 : -4.0) / static_cast<double>(2 * i + 1);
  }
  static tf::OpenClFunction<double> opencl() {
    return {"double apply(long i) { return (i % 2 == 0 ? 4.0 : -4.0) / (2 * i + 1); }"};
  }
};

int main() {
  std::set<double> answers;
  const auto run = [&](const char* where, const tf::Executor& executor) {
    const double pi = tf::transform_reduce(executor, 1'000'000'000, LeibnizTerm{}, tf::sum);
    std::printf("%-16s %.17g\n", where, pi);
    answers.insert(pi);
  };
  run("cpu, 1 thread", tf::on_cpu({.threads = 1}));
  run("cpu, 2 threads", tf::on_cpu({.threads = 2}));
  run("cpu, 7 threads", tf::on_cpu({.threads = 7}));
#ifdef __CUDACC__
  if (tf::devices().at(1).available) run("cuda", tf::on_cuda());
#endif
  try {
    run("opencl", tf::on_opencl());
  } catch (const tf::Error& error) {
    std::printf("%-16s %s\n", "opencl", error.what());
  }
  // After n terms the series falls short by about 1 / n.
  return answers.size() == 1 && std::abs(*answers.begin() + 1e-9 - std::numbers::pi) < 1e-14 ? 0 : 1;
}
