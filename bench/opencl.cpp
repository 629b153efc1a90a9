// What is timed on the first OpenCL device.
#include <algorithm>
#include <boost/version.hpp>
#include <chrono>
#include <cmath>
#include <cstring>
#include <span>

#include "boost_peers.hpp"
#include "cpu_rig.hpp"
#include "ragged_data.hpp"
#include "report.hpp"
#include "shapes.hpp"
#include "treefold/treefold.hpp"

namespace treefold::bench {
namespace {

// The same array on the host and on the device.
class Mirrored {
 public:
  template <class Range>
  Mirrored(const Executor& device, const Range& values)
      : host_(to_device(on_cpu(), values)), device_(to_device(device, values)) {}

  // The first elements, with this shape.
  AnyView on(const Executor& executor, const Dims& shape) {
    AnyBuffer& buffer = executor.space() == Space::host ? host_ : device_;
    return view(buffer.data(), buffer.dtype(), shape);
  }
  AnyView on(const Executor& executor) { return on(executor, host_.shape()); }

 private:
  AnyBuffer host_;
  AnyBuffer device_;
};

class Bench {
 public:
  // Makes the call on either executor, into `out`.
  using Call = std::function<void(const Executor& executor, const AnyView& out)>;

  Bench(Report& report, const Executor& device)
      : report_(report),
        device_(device),
        large_(is_a_cpu(device) ? 1 << 26 : 1 << 28),
        in_(device, std::span<const float>(random_numbers<float>(large_).data(), large_)),
        out_(device, {large_}) {
    double fastest = HUGE_VAL;
    for (const Queued& copy : opencl_copies(device, first(), large_, out_.data()))
      fastest = std::min(fastest, microseconds_of(copy));
    bytes_per_microsecond_ = 8.0 * static_cast<double>(large_) / fastest;
    report.describe("opencl_copy_gb_per_s", std::to_string(std::lround(bytes_per_microsecond_ / 1000)));
  }

  void flat() {
    for (std::int64_t count = large_; count >= 1 << 12; count /= count > 1 << 24 ? 4 : 16) {
      along("opencl/flat", {count}, 0, false, boost_reduce(device_, first(), count, out_.data()));
      along("opencl/flat", {count}, 0, true, boost_scan(device_, first(), count, out_.data()));
    }
  }

  void shapes() {
    for (auto [shape, axis] : shapes_and_axes()) {
      *std::ranges::max_element(shape) /= (1 << 28) / large_;
      for (const bool scans : {false, true}) along("opencl/shapes", shape, axis, scans, nullptr);
    }
  }

  void ragged() {
    const std::int64_t count = large_ / 4;
    for (const auto& [mix, starts] : segment_mixes(count)) {
      const std::int64_t segments = std::ssize(starts) - 1;
      Mirrored offsets(device_, starts);
      Row row = {.group = "opencl/ragged",
                 .call = "segment_reduce",
                 .shape = {count},
                 .note = mix,
                 .bytes = 4 * count + 8 * segments};
      run(row, {segments}, [&](const Executor& on, const AnyView& out) {
        segment_reduce(on, in_.on(on, {count}), offsets.on(on), out, sum);
      });
      row.call = "segment_scan";
      row.bytes = 8 * count + 4 * segments;
      run(row, {count}, [&](const Executor& on, const AnyView& out) {
        segment_scan(on, in_.on(on, {count}), offsets.on(on), out, sum);
      });
    }
    for (const std::int64_t groups : {1024, 1 << 20}) {
      Mirrored keys(device_, random_keys(count, groups));
      run({.group = "opencl/ragged",
           .call = "scatter_reduce",
           .shape = {count},
           .note = std::to_string(groups) + " groups",
           .bytes = 8 * count + 4 * groups},
          {groups}, [&](const Executor& on, const AnyView& out) {
            scatter_reduce(on, in_.on(on, {count}), keys.on(on), out, sum);
          });
    }
  }

  void products() {
    const std::int64_t rows = large_ / 16384;
    for (const bool transpose : {false, true}) {
      run({.group = "opencl/products",
           .call = "matvec",
           .shape = {rows, 16384},
           .note = transpose ? "transposed" : "",
           .bytes = 4 * large_},
          {transpose ? 16384 : rows}, [&](const Executor& on, const AnyView& out) {
            matvec(on, in_.on(on, {rows, 16384}), in_.on(on, {transpose ? rows : 16384}), out,
                   {.transpose = transpose});
          });
    }
    for (const Sparsity sparsity : every_sparsity) {
      const CsrPattern pattern = csr_pattern(sparsity, large_ / 8);
      Mirrored offsets(device_, pattern.offsets);
      Mirrored columns(device_, pattern.columns);
      const std::int64_t entries = std::ssize(pattern.columns);
      const std::int64_t height = pattern.rows;
      run({.group = "opencl/products",
           .call = "matvec",
           .shape = {height, pattern.column_count},
           .note = pattern.name,
           .bytes = 8 * entries + 8 * height + 4 * pattern.column_count},
          {height}, [&](const Executor& on, const AnyView& out) {
            matvec(on,
                   csr(offsets.on(on), columns.on(on), in_.on(on, {entries}), {height, pattern.column_count}),
                   in_.on(on, {pattern.column_count}), out);
          });
    }
  }

 private:
  const float* first() { return static_cast<const float*>(in_.on(device_).handle); }

  // The median of five rounds of some 10 ms, each with one wait at its end.
  double microseconds_of(const Queued& call) const {
    const auto round_of = [&](int calls) {
      const auto start = std::chrono::steady_clock::now();
      for (int k = 0; k < calls; ++k) call();
      device_.wait();
      return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() /
             calls;
    };
    round_of(1);
    const int calls = static_cast<int>(std::ceil(10'000 / round_of(1)));
    std::array<double, 5> rounds = {};
    for (double& round : rounds) round = round_of(calls);
    std::ranges::sort(rounds);
    return rounds[2];
  }

  void run(Row row, const Dims& out_shape, const Call& call, const Queued& peer = nullptr) {
    Buffer<float> expected(on_cpu(), out_shape);
    Buffer<float> out(device_, out_shape);
    call(on_cpu(), expected.view());
    row.times = {{"treefold", microseconds_of([&] { call(device_, out.view()); })},
                 {"floor", static_cast<double>(row.bytes) / bytes_per_microsecond_}};
    out.copy_to_host(fetched_.data(), out.size_bytes());
    row.correct =
        std::memcmp(static_cast<const void*>(fetched_.data()), expected.data(), out.size_bytes()) == 0;
    if (peer) row.times.emplace_back("Boost.Compute", microseconds_of(peer));
    report_.add(row);
  }

  void along(const char* group, const Dims& shape, int axis, bool scans, const Queued& peer) {
    const Dims out_shape = scans ? shape : reduced_shape(shape, axis);
    run(
        {.group = group,
         .call = scans ? "scan" : "reduce",
         .shape = {shape.begin(), shape.end()},
         .axis = axis,
         .bytes = 4 * (element_count(shape) + element_count(out_shape))},
        out_shape,
        [&](const Executor& on, const AnyView& out) {
          if (scans) return scan(on, in_.on(on, shape), out, sum, {.axis = axis});
          reduce(on, in_.on(on, shape), out, sum, {.axes = axis});
        },
        peer);
  }

  Report& report_;
  Executor device_;
  std::int64_t large_;
  Mirrored in_;
  Buffer<float> out_;  // for the peers and the copies
  Buffer<float> fetched_ = {on_cpu(), {large_}};
  double bytes_per_microsecond_ = 0;
};

}  // namespace

void run_opencl(Report& report) {
  const auto all = devices();
  const Device& first =
      *std::ranges::find_if(all, [](const Device& device) { return device.name.starts_with("opencl"); });
  report.describe("opencl", first.description);
  if (!first.available) return;
  report.describe("Boost",
                  std::to_string(BOOST_VERSION / 100000) + "." + std::to_string(BOOST_VERSION / 100 % 1000));
  Bench bench(report, on_opencl());
  report.run("opencl/flat", [&] { bench.flat(); });
  report.run("opencl/shapes", [&] { bench.shapes(); });
  report.run("opencl/ragged", [&] { bench.ragged(); });
  report.run("opencl/products", [&] { bench.products(); });
}

}  // namespace treefold::bench
