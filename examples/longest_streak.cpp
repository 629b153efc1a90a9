// A type and an operator of your own: the longest streak of wet days. The operator is not commutative and has
// no identity. Compiled with nvcc, it runs on the GPU if there is one.
#include <cstdio>
#include <vector>

#include "treefold/treefold.hpp"

namespace tf = treefold;

// All that matters about a stretch of days.
struct Streaks {
  int days;
  int at_start;
  int at_end;
  int longest;
};

struct OfOneDay {
  TREEFOLD_HOST_DEVICE Streaks operator()(float rain) const {
    const int wet = rain > 0 ? 1 : 0;
    return {1, wet, wet, wet};
  }
};

struct Join {
  TREEFOLD_HOST_DEVICE Streaks operator()(Streaks earlier, Streaks later) const {
    const int across = earlier.at_end + later.at_start;
    const int within = earlier.longest > later.longest ? earlier.longest : later.longest;
    return {earlier.days + later.days, earlier.at_start == earlier.days ? across : earlier.at_start,
            later.at_end == later.days ? across : later.at_end, across > within ? across : within};
  }
};

int main() {
  // Dry on each day whose number is a square.
  std::vector<float> rain(1'000'000, 2.5F);
  for (int root = 0; root < 1000; ++root) rain[root * root] = 0;

#ifdef __CUDACC__
  const tf::Executor device = tf::on_device("auto");
#else
  const tf::Executor device = tf::on_cpu();
#endif
  const Streaks all = tf::transform_reduce(device, tf::to_device(device, rain), OfOneDay{}, Join{});
  std::printf("%s: the longest streak in %d days is %d\n", device.name().c_str(), all.days, all.longest);
  return all.longest == 1998 ? 0 : 1;
}
