// A 256 x 256 matrix times a vector on the best device, compared with the CPU's product by `==`: no
// tolerance.
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include <treefold/treefold.hpp>

namespace tf = treefold;

namespace {

constexpr int n = 256;

// Of both signs and many sizes, so that the sums cancel and nearly every addition rounds.
std::vector<float> awkward_values(int count, std::mt19937& random) {
  std::vector<float> values(count);
  for (float& value : values) {
    const float fraction = static_cast<float>(random()) * 0x1p-31F - 1;
    value = std::ldexp(fraction, static_cast<int>(random() % 21) - 10);
  }
  return values;
}

std::vector<float> multiply(const tf::Executor& executor, const std::vector<float>& matrix,
                            const std::vector<float>& x) {
  const auto matrix_there = tf::to_device(executor, matrix, {n, n});
  const auto x_there = tf::to_device(executor, x);
  tf::Buffer<float> y(executor, {n});
  tf::matvec(executor, matrix_there, x_there, y);
  return y.to_vector();
}

}  // namespace

int main() {
  std::mt19937 random(256);
  const std::vector<float> matrix = awkward_values(n * n, random);
  const std::vector<float> x = awkward_values(n, random);

  const tf::Executor best = tf::on_device("auto");
  const std::vector<float> found = multiply(best, matrix, x);
  const std::vector<float> expected =
      multiply(tf::on_cpu({.threads = 1, .instruction_set = tf::InstructionSet::baseline}), matrix, x);

  int equal = 0;
  int equal_in_a_loop = 0;
  for (int row = 0; row < n; ++row) {
    float sum = 0;
    for (int column = 0; column < n; ++column) sum += matrix[row * n + column] * x[column];
    if (found[row] == expected[row]) ++equal;
    if (sum == expected[row]) ++equal_in_a_loop;
  }
  std::printf("Of %d results, those equal to treefold's on one CPU thread:\n", n);
  std::printf("  treefold on %-8s %d\n", best.name().c_str(), equal);
  std::printf("  %-20s %d\n", "a plain loop", equal_in_a_loop);
  return equal == n ? 0 : 1;
}
