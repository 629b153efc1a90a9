// Solves A x = 1 by conjugate gradients, for a positive definite Matrix Market file or a built-in matrix.
// The method magnifies any difference in rounding, yet its residuals have the same bits on every device.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <treefold/treefold.hpp>

#include "formats/files.hpp"  // the command's reader

namespace tf = treefold;
using tf::cli::SparseMatrix;

namespace {

constexpr int steps = 500;

struct Solution {
  std::vector<double> history;  // r.r at the start and after each step
  double misfit;                // |b - A x| / |b|, from the last x
};

Solution solve(const tf::Executor& executor, const SparseMatrix& on_host) {
  const SparseMatrix matrix = tf::cli::copy_to_device(executor, on_host);
  const tf::CsrPlan plan(executor, matrix.view());
  const std::vector<double> b(matrix.shape[0], 1.0);
  auto x = tf::to_device(executor, std::vector<double>(b.size(), 0.0));
  auto r = tf::to_device(executor, b);  // the residual
  auto p = tf::to_device(executor, b);  // the direction
  tf::Buffer<double> ap(executor, {b.size()});
  tf::Buffer<double> p_ap(executor, {});
  tf::Buffer<double> history(executor, {steps + 1});
  const auto r_r = [&](int step) { return tf::view(history.data() + step, {}); };

  // Every number stays on the device, so nothing here waits for it.
  tf::dot(executor, r, r, r_r(0));
  for (int step = 0; step < steps; ++step) {
    tf::matvec(executor, plan, p, ap);
    tf::dot(executor, p, ap, p_ap);
    const tf::Factor alpha = tf::ratio(r_r(step), p_ap);
    tf::axpby(executor, alpha, p, 1, x);
    tf::axpby(executor, -alpha, ap, 1, r);
    tf::dot(executor, r, r, r_r(step + 1));
    tf::axpby(executor, 1, r, tf::ratio(r_r(step + 1), r_r(step)), p);
  }

  r.copy_from_host(b.data(), r.size_bytes());
  tf::matvec(executor, plan, x, r, {.alpha = -1, .beta = 1});
  return {history.to_vector(), tf::reduce(executor, r, tf::norm) / std::sqrt(b.size())};
}

// The five-point Laplacian of a square grid.
SparseMatrix laplacian(int side) {
  std::vector<tf::cli::Entry<double>> entries;
  for (int point = 0; point < side * side; ++point) {
    entries.push_back({point, point, 4});
    const auto link = [&](int other) {
      entries.insert(entries.end(), {{point, other, -1}, {other, point, -1}});
    };
    if (point % side > 0) link(point - 1);
    if (point >= side) link(point - side);
  }
  return tf::cli::compress(std::move(entries), {side * side, side * side});
}

SparseMatrix load(const std::string& path) {
  tf::cli::Matrix loaded = tf::cli::load_matrix({path});
  auto* matrix = std::get_if<SparseMatrix>(&loaded);
  if (matrix == nullptr || matrix->shape[0] != matrix->shape[1] ||
      matrix->values.dtype() == tf::DType::complex128)
    throw std::runtime_error(path + ": the matrix must be square, real and in the coordinate format");
  return std::move(*matrix);
}

// Whether every device gives the same history, and a misfit within `tolerance`, which a NaN never is.
bool compare_devices(const SparseMatrix& matrix, double tolerance) {
  std::printf("r.r for a %s matrix of %s entries, over %d steps, converged or not:\n%-18s",
              tf::to_string(matrix.shape).c_str(), std::to_string(matrix.values.shape()[0]).c_str(), steps,
              "step");
  constexpr int shown[] = {1, steps / 5, steps};
  for (const int step : shown) std::printf(" %-23d", step);
  std::printf(" %-16s |b-Ax|/|b|\n", "digest of all");

  std::set<std::string> histories;
  bool sound = true;
  const auto run_on = [&](const std::string& label, const tf::Executor& executor) {
    const auto [history, misfit] = solve(executor, matrix);
    const std::string bytes(reinterpret_cast<const char*>(history.data()), history.size() * sizeof(double));
    histories.insert(bytes);
    std::printf("%-18s", label.c_str());
    for (const int step : shown) std::printf(" %-23.17g", history[step]);
    std::printf(" %s %.3g\n", tf::cli::digest(bytes).c_str(), misfit);
    // A small system is solved so early that r.r vanishes, and the steps after that divide 0 by 0.
    const bool vanished = std::ranges::any_of(history, [](double r_r) { return r_r < 1e-200; });
    sound = sound && (vanished || misfit <= tolerance);
  };
  for (const int threads : {1, 2, 3, 7})
    run_on("cpu, threads: " + std::to_string(threads), tf::on_cpu({.threads = threads}));
  run_on("cpu, threads: all", tf::on_cpu());
  for (const tf::Device& device : tf::devices()) {
    try {
      if (device.available && device.name != "cpu") run_on(device.name, tf::on_device(device.name));
    } catch (const tf::Refusal& refusal) {
      std::puts(refusal.what());
    }
  }
  std::puts(histories.size() == 1 ? "The same bits each time." : "The bits DIFFER.");
  if (!sound) std::puts("The method failed. Is the matrix positive definite?");
  return histories.size() == 1 && sound;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count > 2) throw std::runtime_error("the only argument is a Matrix Market file");
  // A file's matrix may need far more steps than these, or a preconditioner.
  return (count == 2 ? compare_devices(load(arguments[1]), HUGE_VAL) : compare_devices(laplacian(150), 1e-9))
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "conjugate_gradients: %s\n", error.what());
  return 2;
}
