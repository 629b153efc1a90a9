// The caller's own contexts, queues and buffers.
#include <sys/wait.h>
#include <unistd.h>

#include <numeric>
#include <thread>

#include "fixture.hpp"
#include "opencl/dispatch.hpp"
#include "treefold.h"

namespace treefold::test {
namespace {

using Ints = std::vector<std::int32_t>;

Ints counting(int count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

class Queues : public OnOpenCl {
 protected:
  void SetUp() override {
    OnOpenCl::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    context_ = cl::Context(device());
    queue_ = cl::CommandQueue(context_, device());
  }

  [[nodiscard]] OpenClExecutor executor() const { return on_opencl(queue_()); }
  [[nodiscard]] const cl::Context& context() const { return context_; }

  [[nodiscard]] cl::Buffer buffer(Ints values, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
    return {context_, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(values[0]), values.data()};
  }
  [[nodiscard]] Ints contents(const cl::Buffer& buffer) const {
    Ints values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(int));
    queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(int), values.data());
    return values;
  }

 private:
  cl::Context context_;
  cl::CommandQueue queue_;
};

TEST_F(Queues, TheCallersOwnBuffers) {
  const cl::Buffer in = buffer(counting(6), CL_MEM_READ_ONLY);
  const cl::Buffer out = buffer(Ints(7, -1), CL_MEM_WRITE_ONLY);
  scan(executor(), view<const int>(in(), {3, 2}), view(opencl_pointer<int>(out()) + 1, {3, 2}), sum,
       {.axis = 0});
  EXPECT_EQ(contents(out), (Ints{-1, 0, 1, 2, 4, 6, 9}));
  EXPECT_EQ(reduce(executor(), view<int>(in(), {3}, {2}), sum), 6);
  EXPECT_EQ(executor().name(), "opencl:0");

  const OpenClMemory memory = opencl_memory(opencl_pointer<int>(out()) + 5);
  EXPECT_EQ(memory.buffer, out());
  EXPECT_EQ(memory.byte_offset, 20);
}

TEST_F(Queues, TheSameFromC) {
  const cl::Buffer values = buffer({1, 2, 3});
  treefold_executor* handle = nullptr;
  const std::int64_t length = 3;
  treefold_array array = {nullptr, TREEFOLD_INT32, 1, &length, nullptr, TREEFOLD_SPACE_OPENCL, {}};
  ASSERT_EQ(treefold_on_opencl(opencl_queue(executor()), -1, 0, &handle), TREEFOLD_OK);
  ASSERT_EQ(treefold_opencl_pointer(values(), &array.data), TREEFOLD_OK);
  EXPECT_EQ(treefold_scan(handle, &array, &array, TREEFOLD_SUM, nullptr), TREEFOLD_OK);
  EXPECT_EQ(contents(values), (Ints{1, 3, 6}));
  treefold_executor_release(handle);
}

TEST_F(Queues, SubBuffersAreKnownToOverlapTheirParent) {
  const int skipped = static_cast<int>(device().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 32);
  cl::Buffer whole = buffer(Ints(skipped + 3, 1));
  const cl_buffer_region region = {skipped * sizeof(int), 3 * sizeof(int)};
  const cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  scan(executor(), view<int>(whole(), {3}), view<int>(part(), {3}), sum);
  EXPECT_EQ(contents(part), (Ints{1, 2, 3}));
  expect_error(ErrorKind::overlap, {"out overlaps in"},
               [&] { reduce(executor(), view<int>(whole(), {skipped + 1}), view<int>(part(), {}), sum); });
}

TEST_F(Queues, MemoryThatCannotServeIsRefused) {
  const cl::Buffer ten = buffer(counting(10));
  const auto total = [&](const auto& array) { return [&, array] { reduce(executor(), array, sum); }; };
  expect_error(ErrorKind::shape, {"up to byte 44", "has 40"}, total(view<int>(ten(), {11})));
  expect_error(ErrorKind::shape, {"from byte -4"}, total(view<int>(ten(), {2}, {-1})));
  const Ints on_host = {1};
  expect_error(ErrorKind::device, {"in is in no OpenCL buffer"}, total(view(on_host)));
  expect_error(ErrorKind::device, {"opencl_pointer"},
               [&] { reduce<int>(executor(), view(ten(), int32, {1}), sum); });
  const auto elsewhere = to_device(on_opencl(), on_host);
  expect_error(ErrorKind::device, {"another context"}, total(elsewhere.view()));
  expect_error(ErrorKind::device, {"in is in OpenCL memory", "cpu"},
               [&] { reduce(on_cpu(), view(elsewhere.data(), {1}), sum); });
  const View<int> dangling = Buffer<int>(executor(), {3}).view();
  expect_error(ErrorKind::device, {"released"}, total(dangling));

  const cl::Buffer constant = buffer({5}, CL_MEM_READ_ONLY);
  const cl::Buffer unreadable = buffer({5}, CL_MEM_WRITE_ONLY);
  expect_error(ErrorKind::value, {"CL_MEM_WRITE_ONLY"}, total(view<int>(unreadable(), {1})));
  expect_error(ErrorKind::value, {"CL_MEM_READ_ONLY"},
               [&] { reduce(executor(), view<int>(ten(), {10}), view<int>(constant(), {}), sum); });
  EXPECT_EQ(contents(constant), Ints{5});
}

TEST_F(Queues, AHandleMayComeBackAsAnotherBuffer) {
  for (int count = 1; count < 300; ++count) {
    EXPECT_EQ(reduce(executor(), view<int>(buffer(Ints(count, 1))(), {count}), sum), count);
    EXPECT_EQ(reduce(executor(), to_device(executor(), Ints(300 - count, 1)), sum), 300 - count);
  }
}

TEST_F(Queues, BadOptionsAreRefused) {
  expect_error(ErrorKind::value, {"null"}, [] { on_opencl(nullptr); });
  expect_error(ErrorKind::value, {"max_work_group_size is -1"},
               [] { on_opencl({.max_work_group_size = -1}); });
  expect_error(ErrorKind::device, {"device is 9", "opencl:0"},
               [&] { on_opencl(opencl_queue(executor()), {.device = 9}); });
  expect_error(ErrorKind::device, {"cpu", "no OpenCL queue"}, [] { opencl_queue(on_cpu()); });
}

TEST_F(Queues, ACallReturnsBeforeEarlierWorkAndFollowsIt) {
  const bool can_reorder =
      (device().getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  for (const int properties : {0, can_reorder ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0}) {
    const cl::CommandQueue queue(context(), device(), properties);
    constexpr int count = 100'000;
    const cl::Buffer ones = buffer(Ints(count, 1));
    const cl::Buffer values = buffer(Ints(count, 0));
    const auto array = view<int>(values(), {count});
    scan(on_opencl(queue()), array, array, sum);
    queue.finish();

    cl::UserEvent go(context());
    const std::vector<cl::Event> gate = {go};
    queue.enqueueCopyBuffer(ones, values, 0, 0, count * sizeof(int), &gate);
    scan(on_opencl(queue()), array, array, sum, {.exclusive = true});
    go.setStatus(CL_COMPLETE);
    Ints results(count);
    queue.enqueueReadBuffer(values, CL_TRUE, 0, count * sizeof(int), results.data());
    EXPECT_EQ(results, counting(count)) << properties;
  }
}

TEST_F(Queues, ExecutorsShareTheirQueuesProgramsAndFaults) {
  using detail::opencl::setting_of;
  const std::weak_ptr kept = setting_of(executor()).queue;
  EXPECT_EQ(kept.lock(), setting_of(executor()).queue);

  const cl::Buffer values = buffer({1, 2});
  const cl::Buffer out = buffer({0});
  for (const int bad : {3, 4}) {
    const cl::Buffer offsets = buffer({0, bad});
    segment_reduce(executor(), view<int>(values(), {2}), view<int>(offsets(), {2}), view<int>(out(), {1}),
                   sum);
  }
  const auto use_other_queues = [&] {
    for (int other = 0; other < 8; ++other) on_opencl(cl::CommandQueue(context(), device())());
  };
  use_other_queues();
  on_opencl().wait();
  expect_error(ErrorKind::value, {"offsets[1] is 3"}, [&] { executor().wait(); });
  executor().wait();

  use_other_queues();
  EXPECT_TRUE(kept.expired());
}

TEST_F(Queues, ThreadsMayShareAQueueOrHaveTheirOwn) {
  std::array<std::jthread, 6> threads;
  for (int number = 0; number < 6; ++number) {
    threads.at(number) = std::jthread([this, number] {
      const Executor mine = number % 2 == 0 ? executor() : on_opencl(cl::CommandQueue(context(), device())());
      for (int count = 20'000 + number; count < 21'000; count += 100) {
        Ints keys = counting(count);
        for (int& key : keys) key %= 3 + number;
        Ints expected(3 + number);
        scatter_reduce(on_cpu(), counting(count), keys, expected, sum);
        Buffer<int> sums(mine, {3 + number});
        scatter_reduce(mine, to_device(mine, counting(count)), to_device(mine, keys), sums, sum);
        EXPECT_EQ(sums.to_vector(), expected);
      }
    });
  }
}

TEST_F(Queues, AForkedChildIsToldAndKeepsTheCpu) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      on_opencl();
    } catch (const Error& error) {
      const bool told = std::string_view(error.what()).find("forked") != std::string_view::npos;
      _exit(told && !devices().back().available && reduce(on_cpu(), counting(5), sum) == 10 ? 0 : 1);
    }
    _exit(2);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace treefold::test
