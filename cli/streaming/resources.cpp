#include "streaming/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <thread>

#include "formats/numbers.hpp"
#include "streaming/tuning.hpp"

namespace treefold::cli {
namespace {

std::string host_name() {
  std::array<char, 256> name = {};
  gethostname(name.data(), name.size() - 1);  // if it fails, ranks only take fewer threads than they could
  return name.data();
}

// Those that this rank may run on, but no more than its share of the machine's.
int own_processors(Team& team) {
  const std::string host = host_name();
  const auto neighbours = static_cast<int>(std::ranges::count(team.gather(host), host));
  int count = static_cast<int>(std::thread::hardware_concurrency()) / neighbours;
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    count = std::min(count, CPU_COUNT(&allowed));
  return std::max(count, 1);
}

int most_threads(const Placement& placement) {
  if (placement.threads) return *placement.threads;
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const int threads = parse_as<int>(setting != nullptr ? setting : "").value_or(0);
  return threads > 0 ? threads : INT_MAX;
}

// On one stream, copies in, kernels and copies out would wait for each other. This gives each thread its own.
Executor with_stream_for_each_thread(const Executor& gpu) {
  // cudaStreamPerThread, whose value is part of CUDA's ABI. The command is built without CUDA's headers.
  auto* const per_thread = reinterpret_cast<CUstream_st*>(0x2);  // NOLINT(performance-no-int-to-ptr)
  const std::string name = gpu.name();
  return on_cuda(per_thread, {.device = std::stoi(name.substr(name.find(':') + 1))});
}

}  // namespace

Resources share_out(const Executor& executor, const Placement& placement, const Problem& problem,
                    bool one_reader, Team& team) {
  const int processors = own_processors(team);
  const int readers = one_reader ? 1 : std::min(processors, tuning::most_readers);
  if (executor.space() == Space::cuda) return {with_stream_for_each_thread(executor), readers};
  if (executor.space() != Space::host) return {executor, readers};
  // OpenMP's threads spin as they wait for each other, so one that shares its processor with a reader or the
  // writer holds up every call. On two cores, a second thread made a sum up to 20 times slower.
  const int spare = processors - readers - (problem.is_scan() ? 1 : 0);
  return {on_cpu({.threads = std::clamp(spare, 1, most_threads(placement))}), readers};
}

}  // namespace treefold::cli
