#include "cuda/scratch.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "cuda/scopes.hpp"

namespace treefold::detail::gpu {
namespace {

// Nothing tells us when a stream is destroyed, so what is kept for streams has to be bounded.
constexpr std::size_t max_kept_bytes = std::size_t{64} << 20;
constexpr std::size_t max_block_bytes = std::size_t{16} << 20;
constexpr std::size_t max_kept_streams = 4096;
constexpr std::size_t min_block_bytes = 4096;

void clear(void* memory, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemsetAsync(memory, 0, bytes, stream), "clear ", bytes, " bytes of scratch memory");
}

Board cleared_board(void* memory, std::size_t bytes, cudaStream_t stream) {
  clear(memory, bytes, stream);
  return {static_cast<std::uint64_t*>(memory), 1};
}

}  // namespace

Scratch& Scratch::of_device(int device) {
  static std::mutex mutex;
  static auto& all = *new std::map<int, Scratch*>;
  const std::scoped_lock lock(mutex);
  Scratch*& scratch = all[device];
  if (scratch == nullptr) scratch = new Scratch(device);
  return *scratch;
}

void Scratch::with_board(std::size_t bytes, cudaStream_t stream, const CudaAllocator& allocator,
                         const std::function<void(Board)>& queue_kernel) {
  if (!allocator.allocate && !is_capturing(stream)) {
    if (KeptBlock* block = kept_block(stream)) {
      const std::scoped_lock lock(block->mutex);
      if (bytes <= block->bytes || grow(*block, bytes, stream)) {
        if (block->stamp == UINT32_MAX) {
          clear(block->memory, block->bytes, stream);
          block->stamp = 0;
        }
        return queue_kernel({static_cast<std::uint64_t*>(block->memory), ++block->stamp});
      }
    }
  }
  with_memory(bytes, stream, allocator,
              [&](void* memory) { queue_kernel(cleared_board(memory, bytes, stream)); });
}

void Scratch::with_memory(std::size_t bytes, cudaStream_t stream, const CudaAllocator& allocator,
                          const std::function<void(void*)>& queue) {
  if (!allocator.allocate && is_capturing(stream)) {
    Loan& loan = block_for_graph(bytes, stream);
    queue(loan.memory);
    loan.in_use = stream == cudaStreamPerThread;  // which names another stream in each thread
    return;
  }
  void* memory = allocate(bytes, stream, allocator);
  try {
    queue(memory);
  } catch (...) {
    try {
      release(memory, stream, allocator);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first failure is the one to report
    }
    throw;
  }
  release(memory, stream, allocator);
}

void* Scratch::allocate(std::size_t bytes, cudaStream_t stream, const CudaAllocator& allocator) {
  void* memory = nullptr;
  if (allocator.allocate) {
    memory = allocator.allocate(bytes, stream);
    if (memory == nullptr)
      fail(ErrorKind::memory, "the caller's allocator is out of memory for ", bytes, " bytes of scratch");
  } else {
    const RelaxedCapture relaxed;
    check(cudaMallocFromPoolAsync(&memory, bytes, pool(), stream), "allocate ", bytes,
          " bytes of scratch memory on cuda:", device_);
  }
  return memory;
}

void Scratch::release(void* memory, cudaStream_t stream, const CudaAllocator& allocator) {
  if (allocator.allocate) return allocator.release(memory, stream);
  const RelaxedCapture relaxed;
  check(cudaFreeAsync(memory, stream), "free scratch memory");
}

// Our own, because the default pool gives its memory back at every synchronisation.
cudaMemPool_t Scratch::pool() {
  const std::scoped_lock lock(mutex_);
  if (pool_ == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device_};
    check(cudaMemPoolCreate(&pool_, &properties), "create a memory pool on cuda:", device_);
    std::uint64_t keep_all = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep_all),
          "set up the memory pool");
    // Otherwise it may make one stream wait for another, to reuse a block.
    int allowed = 0;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolReuseAllowInternalDependencies, &allowed),
          "set up the memory pool");
  }
  return pool_;
}

Scratch::KeptBlock* Scratch::kept_block(cudaStream_t stream) {
  unsigned long long id = 0;
  check(cudaStreamGetId(stream, &id), "identify the stream");
  const std::scoped_lock lock(mutex_);
  return kept_.size() < max_kept_streams || kept_.contains(id) ? &kept_[id] : nullptr;
}

bool Scratch::grow(KeptBlock& block, std::size_t bytes, cudaStream_t stream) {
  bytes = std::max(bytes, min_block_bytes);
  {
    // Threads that pass this together overshoot the allowance by a block each, which does no harm.
    const std::scoped_lock lock(mutex_);
    if (bytes > max_block_bytes || kept_bytes_ + bytes - block.bytes > max_kept_bytes) return false;
  }
  void* old = std::exchange(block.memory, allocate(bytes, stream, {}));
  {
    const std::scoped_lock lock(mutex_);
    kept_bytes_ += bytes - block.bytes;
  }
  block.bytes = bytes;
  block.stamp = UINT32_MAX;  // has it cleared before its first use
  if (old != nullptr) release(old, stream, {});
  return true;
}

Scratch::Loan::~Loan() {
  const std::scoped_lock lock(owner->spare_mutex_);
  owner->loans_.erase(this);
  if (memory != nullptr) owner->spare_graph_blocks_.emplace(bytes, memory);
}

// Not from the pool: a graph with allocation nodes can be neither cloned nor instantiated twice.
Scratch::Loan& Scratch::block_for_graph(std::size_t bytes, cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  auto loan = std::make_unique<Loan>();
  loan->owner = this;
  loan->stream = stream;
  loan->bytes = bytes;
  check(cudaStreamGetCaptureInfo(stream, &status, &loan->capture, &graph), "find the graph being captured");
  {
    const std::scoped_lock lock(spare_mutex_);
    Loan* tightest = nullptr;
    for (Loan* other : loans_) {
      const bool serves = other->capture == loan->capture && other->stream == stream && !other->in_use &&
                          other->bytes >= bytes;
      if (serves && (tightest == nullptr || other->bytes < tightest->bytes)) tightest = other;
    }
    if (tightest != nullptr) {
      tightest->in_use = true;
      return *tightest;
    }
    loans_.insert(loan.get());
    if (const auto spare = spare_graph_blocks_.lower_bound(bytes); spare != spare_graph_blocks_.end()) {
      loan->bytes = spare->first;
      loan->memory = spare->second;
      spare_graph_blocks_.erase(spare);
    }
  }
  const RelaxedCapture relaxed;
  if (loan->memory == nullptr) {
    check(cudaMalloc(&loan->memory, bytes), "allocate ", bytes, " bytes of scratch memory on cuda:", device_);
  }

  cudaUserObject_t object = nullptr;
  const cudaHostFn_t end_loan = [](void* ended) { delete static_cast<Loan*>(ended); };
  check(cudaUserObjectCreate(&object, loan.get(), end_loan, 1, cudaUserObjectNoDestructorSync),
        "tie scratch memory to the graph");
  Loan& lent = *loan.release();
  const cudaError_t retained = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  if (retained != cudaSuccess) tolerate(cudaUserObjectRelease(object));
  check(retained, "tie scratch memory to the graph");
  return lent;
}

}  // namespace treefold::detail::gpu
