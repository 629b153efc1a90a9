#include <cstdio>
#include <vector>

#include <treefold/treefold.hpp>

namespace tf = treefold;

int main() {
  // A loop loses each 1 against 2^24. The tree adds the last two to each other first.
  const std::vector<float> values = {0x1p24F, 1, 1, 1};
  const std::vector<float> expected = {0x1p24F, 0x1p24F, 0x1p24F, 0x1p24F + 2};
  for (const tf::Device& device : tf::devices()) {
    if (!device.available) continue;
    const tf::Executor executor = tf::on_device(device.name);
    auto buffer = tf::to_device(executor, values);
    const float total = tf::reduce(executor, buffer, tf::sum);
    tf::scan(executor, buffer, buffer, tf::sum);
    if (total != expected.back() || buffer.to_vector() != expected) return 1;
    std::printf("%s: %.0f\n", device.name.c_str(), total);
  }
}
