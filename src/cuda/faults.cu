#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "cuda/faults.hpp"
#include "cuda/scopes.hpp"

namespace treefold::detail::gpu {
namespace {

// Nothing tells us when a stream is destroyed, and a graph keeps its record for ever, so past this many they
// share.
constexpr std::size_t most_records = 4096;

// Static, since it then starts as zeros, which even a stream that is being captured can rely on.
__device__ std::uint64_t records[most_records * sizeof(FaultRecord) / sizeof(std::uint64_t)];

struct Sinks {
  std::mutex mutex;
  std::map<std::pair<int, const void*>, FaultSink> of_stream;
};

// Never destroyed, so that a call from a static object's destructor finds it.
Sinks& sinks() {
  static auto& all = *new Sinks;
  return all;
}

// By handle, since a stream cannot be asked for its id while it is being captured.
std::pair<int, const void*> key_of(int device, cudaStream_t stream) {
  thread_local const char this_thread = 0;
  if (stream == cudaStreamPerThread) return {device, &this_thread};
  return {device, stream == cudaStreamLegacy ? nullptr : stream};
}

}  // namespace

FaultSink fault_sink(int device, cudaStream_t stream) {
  const std::scoped_lock lock(sinks().mutex);
  auto& of_stream = sinks().of_stream;
  auto found = of_stream.find(key_of(device, stream));
  if (found == of_stream.end()) {
    const RelaxedCapture relaxed;
    void* table = nullptr;
    check(cudaGetSymbolAddress(&table, static_cast<const void*>(records)),
          "find the records of faults on cuda:", device);
    const FaultSink sink = {static_cast<FaultRecord*>(table) + of_stream.size() % most_records, 0};
    found = of_stream.emplace(key_of(device, stream), sink).first;
  }
  found->second.launch = std::min(found->second.launch + 1, FaultSink::last_launch);
  return found->second;
}

void throw_recorded_fault(int device, cudaStream_t stream) {
  FaultRecord* on_device = nullptr;
  {
    const std::scoped_lock lock(sinks().mutex);
    const auto found = sinks().of_stream.find(key_of(device, stream));
    if (found == sinks().of_stream.end()) return;
    found->second.launch = 0;
    on_device = found->second.record;
  }
  FaultRecord record{};
  check(cudaMemcpyAsync(&record, on_device, sizeof(record), cudaMemcpyDeviceToHost, stream),
        "look for faults on cuda:", device);
  check(cudaStreamSynchronize(stream), "look for faults on cuda:", device);
  if (record.precedence == 0) return;
  check(cudaMemsetAsync(on_device, 0, sizeof(record), stream), "clear a fault on cuda:", device);
  check(cudaStreamSynchronize(stream), "clear a fault on cuda:", device);
  // Another thread's kernel may have been half way through a report.
  if (record.fault.call == nullptr)
    fail(ErrorKind::value, "a call on cuda:", device, " had bad offsets, keys or columns");
  throw_fault(record.fault);
}

}  // namespace treefold::detail::gpu
