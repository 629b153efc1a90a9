// Scratch memory on one device. A board comes from the first of these that applies:
//   the caller's allocator   cleared for each launch
//   a graph's own block      while capturing: cleared by each replay, and reused by its later calls and later
//   graphs the stream's kept block  never cleared, since each launch has a new stamp: a call is then one
//   launch the pool                 cleared for each launch, when the kept blocks have used up their
//   allowance
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "treefold/cuda/board.hpp"

namespace treefold::detail::gpu {

// The device must be current in every call.
class Scratch {
 public:
  // Never destroyed: work may still be queued when static destructors run, after the runtime's own.
  static Scratch& of_device(int device);

  // Calls `queue_kernel` with a board that no other stream's work can touch.
  void with_board(std::size_t bytes, cudaStream_t stream, const CudaAllocator& allocator,
                  const std::function<void(Board)>& queue_kernel);

  // Calls `queue` with memory that lasts for the work that it queues on the stream.
  void with_memory(std::size_t bytes, cudaStream_t stream, const CudaAllocator& allocator,
                   const std::function<void(void*)>& queue);

 private:
  struct KeptBlock {
    std::mutex mutex;  // held until the launch is queued, since a larger call frees the block
    void* memory = nullptr;
    std::size_t bytes = 0;
    std::uint32_t stamp = 0;
  };

  // A block that belongs to a graph. A later call of the same capture and stream runs later, so may have it
  // too.
  struct Loan {
    Scratch* owner = nullptr;
    unsigned long long capture = 0;
    cudaStream_t stream = nullptr;
    std::size_t bytes = 0;
    void* memory = nullptr;
    std::atomic<bool> in_use = true;
    ~Loan();
  };

  explicit Scratch(int device) : device_(device) {}
  // Both are ordered on the stream.
  void* allocate(std::size_t bytes, cudaStream_t stream, const CudaAllocator& allocator);
  static void release(void* memory, cudaStream_t stream, const CudaAllocator& allocator);
  cudaMemPool_t pool();
  KeptBlock* kept_block(cudaStream_t stream);
  bool grow(KeptBlock& block, std::size_t bytes, cudaStream_t stream);
  Loan& block_for_graph(std::size_t bytes, cudaStream_t stream);

  int device_;
  std::mutex mutex_;
  cudaMemPool_t pool_ = nullptr;
  std::map<unsigned long long, KeptBlock> kept_;  // by stream id, which unlike a handle is never reused
  std::size_t kept_bytes_ = 0;

  std::mutex spare_mutex_;  // taken by a CUDA callback, so never held across a CUDA call
  std::multimap<std::size_t, void*> spare_graph_blocks_;
  std::set<Loan*> loans_;
};

}  // namespace treefold::detail::gpu
