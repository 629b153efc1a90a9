#include "commands/compare.hpp"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>
#include <vector>

#include "build_info.hpp"
#include "comparison.hpp"
#include "io/output.hpp"

namespace treefold::cli {
namespace {

// The best of several runs steadies a short time. A long one needs no more than one.
constexpr int max_timed_runs = 10;
constexpr Seconds timing_budget(0.1);

template <class Work>
Seconds time_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

// New memory may still hold the last trial's result, which would hide an element that was never written.
void poison(AnyBuffer& buffer) {
  const std::vector<unsigned char> junk(buffer.size_bytes(), 0xa5);
  buffer.copy_from_host(junk.data(), junk.size());
}

// The array and the result are both on the executor's device.
Trial time_on_device(const Executor& executor, const Array& in, const Computation& computation) {
  Trial trial = {computation.allocate_result(executor, in), Seconds::max()};
  poison(trial.result);
  const auto run = [&] {
    computation.enqueue(executor, in, trial.result);
    executor.wait();
  };
  run();  // loads kernels, starts threads and fills pools
  Seconds spent = {};
  for (int runs = 0; runs < max_timed_runs && spent < timing_budget; ++runs) {
    const Seconds time = time_of(run);
    trial.time = std::min(trial.time, time);
    spent += time;
  }
  return trial;
}

Trial time_with_transfers(const Executor& executor, const Array& on_host, const Computation& computation) {
  Array in = copy_to_device(executor, on_host);  // the first copy also pays for starting the device
  const Seconds there =
      time_of([&] { in.storage.copy_from_host(on_host.storage.data(), on_host.storage.size_bytes()); });
  Trial trial = time_on_device(executor, in, computation);
  AnyBuffer result = allocate_on_host(trial.result.dtype(), trial.result.shape());
  const Seconds back = time_of([&] { trial.result.copy_to_host(result.data(), result.size_bytes()); });
  return {std::move(result), trial.time, there + back};
}

std::optional<std::string> why_absent(InstructionSet instruction_set) {
  try {
    on_cpu({.instruction_set = instruction_set});
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

void try_cpu(const Array& in, const Computation& computation, Comparison& comparison) {
  // An odd count splits the work where no power of two does.
  const std::set<int> thread_counts = {1, 2, 3,
                                       std::max(1, static_cast<int>(std::thread::hardware_concurrency()))};
  for (const auto& [instruction_set, label] :
       {std::pair(InstructionSet::baseline, "cpu baseline"), std::pair(InstructionSet::avx2, "cpu avx2"),
        std::pair(InstructionSet::avx512, "cpu avx512")}) {
    if (const auto reason = why_absent(instruction_set)) {
      comparison.add_absent(label, *reason);
      continue;
    }
    for (const int threads : thread_counts) {
      const Executor cpu = on_cpu({.threads = threads, .instruction_set = instruction_set});
      comparison.add(formatted("{}, {} thread{}", label, threads, threads == 1 ? "" : "s"),
                     time_on_device(cpu, in, computation));
    }
  }
}

// A device that cannot keep the contract has no result to compare. Any other failure is one.
void try_device(const std::string& name, const Array& in, const Computation& computation,
                Comparison& comparison) {
  try {
    comparison.add(name, time_with_transfers(on_device(name), in, computation));
  } catch (const Refusal& refusal) {
    comparison.add_absent(name, refusal.what());
  }
}

}  // namespace

Status compare(const Source& source, const Computation& computation) {
  const Array in = load(source);
  Comparison comparison(print);
  for (const auto& [name, available, description] : devices()) {
    if (!available) {
      comparison.add_absent(name, with_build_note(name, description));
    } else if (name == "cpu") {
      try_cpu(in, computation, comparison);
    } else {
      try_device(name, in, computation, comparison);
    }
  }
  return comparison.conclude();
}

}  // namespace treefold::cli
