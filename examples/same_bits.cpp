// A running sum down a 1027 x 3 array: its last row is the sum, and every device gives the same bits.
#include <algorithm>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include <treefold/treefold.hpp>

namespace tf = treefold;

namespace {

constexpr int rows = 1027;
constexpr int columns = 3;

struct Results {
  std::vector<float> running_sums;
  std::vector<float> sums;
};

Results compute(const tf::Executor& executor, const std::vector<float>& values) {
  const auto table = tf::to_device(executor, values, {rows, columns});
  tf::Buffer<float> running_sums(executor, {rows, columns});
  tf::Buffer<float> sums(executor, {columns});
  tf::scan(executor, table, running_sums, tf::sum, {.axis = 0});
  tf::reduce(executor, table, sums, tf::sum, {.axes = {0}});
  return {running_sums.to_vector(), sums.to_vector()};
}

// FNV-1a, as `treefold compare` prints it.
std::uint64_t digest(std::span<const float> values) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::byte byte : std::as_bytes(values))
    hash = (hash ^ static_cast<unsigned>(byte)) * 0x100000001b3;
  return hash;
}

void print_row(const char* label, std::span<const float> row) {
  std::printf("  %-22s", label);
  for (const float value : row) std::printf(" %-11.9g", value);
  std::printf("\n");
}

}  // namespace

int main() {
  // Nearly every addition of these rounds, so another order would give other bits.
  std::vector<float> values(rows * columns);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1.0F / static_cast<float>(i + 1);

  const Results expected = compute(tf::on_cpu(), values);
  const auto last_row = std::span(expected.running_sums).last(columns);
  std::printf("1, 1/2, 1/3, ... as a %d x %d float32 array, summed down its columns:\n", rows, columns);
  print_row("last row of the scan", last_row);
  print_row("the reduction", expected.sums);
  bool same = std::ranges::equal(last_row, expected.sums);

  std::printf("A digest of the whole scan:\n");
  const auto run_on = [&](const std::string& label, const tf::Executor& executor) {
    const Results results = compute(executor, values);
    std::printf("  %-22s %016" PRIx64 "\n", label.c_str(), digest(results.running_sums));
    same = same && results.running_sums == expected.running_sums && results.sums == expected.sums;
  };
  run_on("cpu, 1 thread", tf::on_cpu({.threads = 1}));
  run_on("cpu, 2 threads", tf::on_cpu({.threads = 2}));
  run_on("cpu, 7 threads", tf::on_cpu({.threads = 7}));
  for (const tf::Device& device : tf::devices()) {
    if (!device.available) {
      std::printf("  %-22s absent; `./run.sh devices` says why\n", device.name.c_str());
    } else if (device.name != "cpu") {
      try {
        run_on(device.name, tf::on_device(device.name));
      } catch (const tf::Refusal& refusal) {
        std::printf("  %s\n", refusal.what());
      }
    }
  }
  std::puts(same ? "The same bits each time. Next: ./run.sh scan data.npy --axis 0 -o out.npy"
                 : "The bits DIFFER.");
  return same ? 0 : 1;
}
