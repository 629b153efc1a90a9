// The CPU back end beside the standard library, oneTBB and a copy.
#include <omp.h>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/version.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <iterator>
#include <numeric>

#include "cpu_eigen.hpp"
#include "cpu_rig.hpp"
#include "report.hpp"
#include "treefold/treefold.hpp"

namespace treefold::bench {
namespace {

constexpr std::int64_t large = 1 << 26;  // elements: far more than any cache holds

// Makes the compiler produce a value that nothing reads.
void keep(float value) { asm volatile("" : : "m"(value) : "memory"); }

void copy(const float* in, float* out, std::int64_t count, int threads) {
#pragma omp parallel for num_threads(threads) if (threads > 1)
  for (int part = 0; part < threads; ++part) {
    const std::int64_t begin = count * part / threads;
    std::memcpy(out + begin, in + begin, (count * (part + 1) / threads - begin) * sizeof(float));
  }
}

using Range = tbb::blocked_range<std::int64_t>;
// The deterministic reduction does not choose a grain by itself.
constexpr std::size_t tbb_grain = 1 << 16;

// Each leaf is std::reduce, which is several times as fast as a plain loop and as repeatable.
float tbb_sum(const float* in, std::int64_t count) {
  const auto leaf = [&](const Range& range, float total) {
    return std::reduce(in + range.begin(), in + range.end(), total);
  };
  return tbb::parallel_deterministic_reduce(Range(0, count, tbb_grain), 0.0F, leaf, std::plus{});
}

void tbb_scan(const float* in, float* out, std::int64_t count) {
  const auto leaf = [&](const Range& range, float total, bool is_final) {
    if (!is_final) return std::reduce(in + range.begin(), in + range.end(), total);
    return *(
        std::inclusive_scan(in + range.begin(), in + range.end(), out + range.begin(), std::plus{}, total) -
        1);
  };
  tbb::parallel_scan(Range(0, count, tbb_grain), 0.0F, leaf, std::plus{});
}

struct Work {
  std::string group;
  Dims shape;
  int axis;
  int threads;
};

class CpuBench {
 public:
  explicit CpuBench(Report& report) : report_(report) {}

  void run(const Work& work) {
    if (!report_.wants(work.group)) return;
    const std::int64_t count = element_count(work.shape);
    const CpuExecutor cpu = on_cpu({.threads = work.threads});
    for (const bool scans : {false, true}) {
      const Dims out_shape = scans ? work.shape : reduced_shape(work.shape, {work.axis});
      const std::int64_t moved = count + element_count(out_shape);
      const auto in = view(in_, work.shape);
      const auto out = view(out_, out_shape);
      const auto ours = [&] {
        if (scans) return scan(cpu, in, out, sum, {.axis = work.axis});
        reduce(cpu, in, out, sum, {.axes = {work.axis}});
      };
      ours();
      Row row = {.group = work.group,
                 .call = scans ? "scan" : "reduce",
                 .shape = {work.shape.begin(), work.shape.end()},
                 .axis = work.axis,
                 .threads = work.threads,
                 .bytes = moved * std::int64_t{sizeof(float)},
                 .correct = is_correct(work, scans)};
      NamedCalls calls = {{"treefold", ours}, {"floor", [&] { copy(in_, out_, count, work.threads); }}};
      if (work.shape.size() == 1)
        std::ranges::copy(peers(count, work.threads, scans), std::back_inserter(calls));
      race(row, count, calls);
      row.times[1].second *=
          static_cast<double>(moved) / static_cast<double>(2 * count);  // a copy moves twice `count`
      report_.add(row);
    }
  }

 private:
  [[nodiscard]] NamedCalls peers(std::int64_t count, int threads, bool scans) const {
    if (threads > 1 && scans) return {{"tbb::parallel_scan", [this, count] { tbb_scan(in_, out_, count); }}};
    if (threads > 1)
      return {{"tbb::parallel_deterministic_reduce", [this, count] { keep(tbb_sum(in_, count)); }}};
    if (scans)
      return {{"std::inclusive_scan", [this, count] { std::inclusive_scan(in_, in_ + count, out_); }}};
    return {{"std::accumulate", [this, count] { keep(std::accumulate(in_, in_ + count, 0.0F)); }},
            {"std::reduce", [this, count] { keep(std::reduce(in_, in_ + count)); }}};
  }

  // Checks the bits of a few results, spread over the lines and along them, and of the very last.
  [[nodiscard]] bool is_correct(const Work& work, bool scans) const {
    constexpr std::int64_t samples = 3;
    const std::int64_t length = work.shape[work.axis];
    const std::int64_t step = row_major_strides(work.shape)[work.axis];
    const std::int64_t lines = element_count(work.shape) / length;
    for (std::int64_t sample = scans || lines > 1 ? 1 : samples; sample <= samples; ++sample) {
      const std::int64_t line = (lines - 1) * sample / samples;
      const std::int64_t position = scans ? (length - 1) * sample / samples : length - 1;
      const std::int64_t first = line / step * step * length + line % step;
      const auto term = [&](std::int64_t i) { return in_[first + i * step]; };
      if (out_[scans ? first + position * step : line] != tree_sum(term, 0, position + 1)) return false;
    }
    return true;
  }

  Report& report_;
  Buffer<float> input_ = random_numbers<float>(large);
  Buffer<float> output_ = random_numbers<float>(large);
  float* in_ = input_.data();
  float* out_ = output_.data();
};

void run_lines(Report& report) {
  const int all = omp_get_max_threads();
  CpuBench bench(report);
  for (const std::int64_t count :
       {std::int64_t{1} << 12, std::int64_t{1} << 16, std::int64_t{1} << 20, large})
    bench.run({"cpu/flat", {count}, 0, 1});
  if (all > 1) bench.run({"cpu/threads", {large}, 0, all});

  const std::vector<std::pair<Dims, int>> shapes = {
      {{3, large / 3}, 1},  {{3, large / 3}, 0},       {{large / 3, 3}, 0},       {{large / 3, 3}, 1},
      {{large / 2, 2}, 0},  {{large / 1027, 1027}, 1}, {{1027, large / 1027}, 0}, {{8192, 8192}, 1},
      {{8192, 8192}, 0},    {{large / 64, 64}, 1},     {{large / 64, 64}, 0},     {{512, 128256}, 1},
      {{16, 4096, 1024}, 1}};
  for (const auto& [shape, axis] : shapes) bench.run({"cpu/shapes", shape, axis, 1});
  if (all == 1) return;
  for (const auto& [shape, axis] : shapes) bench.run({"cpu/threaded-shapes", shape, axis, all});
}

}  // namespace

void run_cpu(Report& report) {
  report.describe("cpu", devices().front().description);
  report.describe("oneTBB", std::to_string(TBB_VERSION_MAJOR) + "." + std::to_string(TBB_VERSION_MINOR));
  report.describe("Eigen", eigen_version());
  report.attempt("the CPU's sums and scans", [&] { run_lines(report); });
  report.attempt("the CPU's segments", [&] { run_cpu_segments(report); });
  report.attempt("the CPU's products", [&] { run_cpu_products(report); });
}

}  // namespace treefold::bench
