// Discounted returns, as in reinforcement learning: G[t] = reward[t] + discount[t] * G[t + 1], for a batch of
// rollouts. It needs no nvcc, and runs on the GPU if there is one.
#include <cstdio>
#include <vector>

#include "treefold/treefold.hpp"

namespace tf = treefold;

int main() {
  const tf::Executor device = tf::on_device("auto");
  const tf::Dims shape = {2, 4};  // rollouts by steps
  const auto rewards = tf::to_device(device, std::vector<float>{1, 0, 0, 8, 2, 2, 2, 2}, shape);
  // 0 where an episode ends, so that the next one's rewards do not leak into it.
  const auto discounts = tf::to_device(device, std::vector<float>{0.5, 0.5, 0.5, 0, 0.5, 0, 0.5, 0.5}, shape);
  // What each rollout is thought to earn after its last step.
  const auto afterwards = tf::to_device(device, std::vector<float>{100, 12});

  tf::Buffer<float> returns(device, shape);
  tf::linear_recurrence(device, discounts, rewards, returns,
                        {.axis = 1, .reverse = true, .initial = afterwards});

  const std::vector<float> found = returns.to_vector();
  for (std::size_t i = 0; i < found.size(); ++i) std::printf("%g%c", found[i], i % 4 == 3 ? '\n' : ' ');
  return found == std::vector<float>{2, 2, 4, 8, 3, 2, 6, 8} ? 0 : 1;
}
