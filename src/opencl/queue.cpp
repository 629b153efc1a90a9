#include "opencl/queue.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>

#include "opencl/faults.hpp"
#include "opencl/probe.hpp"

namespace treefold::detail::opencl {
namespace {

// Nothing tells us when the caller is done with a queue. So many of the latest are kept with no executor, so
// that making one for each call does not compile for each call.
constexpr std::size_t queues_kept = 8;
// And so many while they may hold a fault that nobody has waited for.
constexpr std::size_t most_queues_kept = 1024;
// Some devices count work-items in 32 bits.
constexpr std::int64_t most_items = std::int64_t{1} << 30;

template <class T>
T ask(cl_command_queue queue, cl_command_queue_info question) {
  return info<T>(api().GetCommandQueueInfo, queue, question);
}

// Never destroyed: some drivers have shut down by then.
struct KnownQueues {
  std::recursive_mutex mutex;
  std::map<cl_command_queue, std::weak_ptr<Queue>> living;
  std::deque<std::shared_ptr<Queue>> latest;
  std::map<int, std::shared_ptr<Queue>> own;
};

KnownQueues& known_queues() {
  static auto& known = *new KnownQueues;
  return known;
}

// Up by at most an eighth, so that a growing array does not take a new buffer each time.
std::size_t rounded_up(std::size_t bytes) {
  const std::size_t unit = std::max<std::size_t>(std::bit_floor(bytes) / 8, 256);
  return std::max((bytes + unit - 1) / unit * unit, unit);
}

}  // namespace

std::shared_ptr<Queue> Queue::of(cl_command_queue queue) {
  KnownQueues& known = known_queues();
  std::vector<std::shared_ptr<Queue>> dropped;  // released after the lock, since a driver may wait there
  const std::scoped_lock lock(known.mutex);
  std::erase_if(known.living, [](const auto& entry) { return entry.second.expired(); });
  auto& entry = known.living[queue];
  auto shared = entry.lock();
  if (!shared) entry = shared = std::make_shared<Queue>(queue);
  std::erase(known.latest, shared);
  known.latest.push_front(shared);
  for (std::size_t k = known.latest.size(); k-- > queues_kept;) {
    if (k < most_queues_kept && known.latest[k]->may_have_fault_) continue;
    dropped.push_back(std::move(known.latest[k]));
    known.latest.erase(known.latest.begin() + static_cast<std::ptrdiff_t>(k));
  }
  return shared;
}

std::shared_ptr<Queue> Queue::on_device(int index) {
  const auto& devices = every_device();
  if (index < 0 || index >= std::ssize(devices))
    fail(ErrorKind::device, "there is no device opencl:", index,
         "; the highest is opencl:", devices.size() - 1);
  KnownQueues& known = known_queues();
  const std::scoped_lock lock(known.mutex);
  auto& own = known.own[index];
  if (own) return own;
  cl_device_id device = devices[index];
  const auto platform = info<cl_platform_id>(api().GetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(platform), 0};
  const std::string doing = join("open opencl:", index);
  const Owned<cl_context> context(
      create(doing, api().CreateContext, +properties, 1U, &device, nullptr, nullptr));
  const Owned<cl_command_queue> queue(create(doing, api().CreateCommandQueue, context.get(), device, 0U));
  return own = of(queue.get());
}

Queue::Queue(cl_command_queue queue)
    : programs_(
          Programs::of(ask<cl_context>(queue, CL_QUEUE_CONTEXT), ask<cl_device_id>(queue, CL_QUEUE_DEVICE))),
      out_of_order_((ask<cl_command_queue_properties>(queue, CL_QUEUE_PROPERTIES) &
                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
  check(api().RetainCommandQueue(queue), "keep a queue on ", facts().name);
  queue_.reset(queue);
  record_ = allocate(sizeof(no_faults), &no_faults);
}

OwnedBuffer Queue::allocate(std::size_t bytes, const void* contents) {
  cl_int status = CL_SUCCESS;
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
  if (bytes > static_cast<std::size_t>(facts().max_buffer_bytes)) {
    fail(ErrorKind::memory, "could not allocate ", bytes, " bytes on ", facts().name,
         ", whose largest buffer has ", facts().max_buffer_bytes);
  }
  Owned<cl_mem> buffer(
      api().CreateBuffer(programs_->context(), flags, bytes, const_cast<void*>(contents), &status));
  check(status, "allocate ", bytes, " bytes on ", facts().name);
  return adopt(std::move(buffer));
}

// The smallest that will do. If none does, the largest makes way for a new one.
Queue::Scratch Queue::borrow(std::size_t bytes) {
  const auto held = lock();
  std::ranges::sort(spare_, {}, &Scratch::bytes);
  if (const auto fits = std::ranges::lower_bound(spare_, bytes, {}, &Scratch::bytes); fits != spare_.end()) {
    Scratch scratch = std::move(*fits);
    spare_.erase(fits);
    return scratch;
  }
  if (!spare_.empty()) spare_.pop_back();
  const std::size_t room =
      std::max(bytes, std::min<std::size_t>(rounded_up(bytes), facts().max_buffer_bytes));
  return {allocate(room), room};
}

void Queue::with_scratch(std::size_t bytes, const std::function<void(void*)>& work) {
  Scratch scratch = borrow(bytes);
  work(scratch.buffer.get());
  const auto held = lock();
  spare_.push_back(std::move(scratch));
}

Location Queue::reach(const void* address, std::string_view what) const {
  const Location location = locate(address, what);
  if (location.context != programs_->context())
    fail(ErrorKind::device, what, " is in a buffer of another context than that of this queue on ",
         facts().name);
  return location;
}

// Each command of the library's follows all that came before it, and all that comes later follows it.
void Queue::keep_order() const {
  if (out_of_order_)
    check(api().EnqueueBarrierWithWaitList(handle(), 0, nullptr, nullptr), "queue a barrier on ",
          facts().name);
}

void Queue::write(void* destination, const void* source, std::size_t bytes) {
  const Location to = reach(destination, "a copy's destination");
  keep_order();
  check(api().EnqueueWriteBuffer(handle(), to.buffer, CL_TRUE, to.byte_offset, bytes, source, 0, nullptr,
                                 nullptr),
        "copy ", bytes, " bytes to ", facts().name);
  keep_order();
}

void Queue::read(void* destination, const void* source, std::size_t bytes) {
  const Location from = reach(source, "a copy's source");
  keep_order();
  check(api().EnqueueReadBuffer(handle(), from.buffer, CL_TRUE, from.byte_offset, bytes, destination, 0,
                                nullptr, nullptr),
        "copy ", bytes, " bytes from ", facts().name);
}

Array Queue::faults() {
  may_have_fault_ = true;
  return {record_.get()};
}

void Queue::finish() {
  check(api().Finish(handle()), "finish the work queued on ", facts().name);
  const auto held = lock();
  if (!may_have_fault_.exchange(false)) return;
  TfFaults record = {};
  read(&record, record_.get(), sizeof(record));
  if (record.kind == 0) return;
  write(record_.get(), &no_faults, sizeof(no_faults));
  throw_fault(fault_in(record));
}

void Queue::pass_bytes(Kernel& kernel, cl_uint index, std::size_t bytes, const void* value) {
  check(api().SetKernelArg(kernel.handle.get(), index, bytes, value), "set argument ", index, " of ",
        kernel.name);
}

void Queue::pass(Kernel& kernel, cl_uint& index, const Array& array) const {
  // The record stands in for an absent array, which a kernel may then read at index 0 with no harm.
  const Location at = reach(array.address != nullptr ? array.address : record_.get(), array.name);
  if ((at.flags & CL_MEM_READ_ONLY) != 0 && array.access != Access::read)
    fail(ErrorKind::value, array.name, " is written, but is in a buffer that was made with CL_MEM_READ_ONLY");
  if ((at.flags & CL_MEM_WRITE_ONLY) != 0 && array.access != Access::write)
    fail(ErrorKind::value, array.name, " is read, but is in a buffer that was made with CL_MEM_WRITE_ONLY");
  pass_bytes(kernel, index++, sizeof(cl_mem), static_cast<const void*>(&at.buffer));
  pass(kernel, index, TfLayout{at.byte_offset, static_cast<long>(array.dtype), array.step});
}

void Queue::enqueue(Kernel& kernel, Grid grid) {
  const std::int64_t most_groups = most_items / grid.group_size;
  const std::size_t group_size = grid.group_size;
  keep_order();
  for (cl_long first = 0; first < grid.groups; first += most_groups) {
    const std::size_t items = std::min(grid.groups - first, most_groups) * group_size;
    pass_bytes(kernel, 0, sizeof(first), &first);
    check(api().EnqueueNDRangeKernel(handle(), kernel.handle.get(), 1, nullptr, &items, &group_size, 0,
                                     nullptr, nullptr),
          "launch ", kernel.name, " with work-groups of ", group_size, " on ", facts().name);
  }
  keep_order();
}

}  // namespace treefold::detail::opencl
