// What is timed on the GPU.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "cub_peers.hpp"
#include "cuda_rig.hpp"
#include "newest_cub.hpp"
#include "shapes.hpp"

namespace treefold::bench {
namespace {

constexpr std::int64_t large = 1 << 28;
using Works = std::vector<Work>;

void add_both(Works& works, Work work) {
  for (const bool scan : {false, true}) {
    work.scan = scan;
    works.push_back(work);
  }
}

Works flat_sizes() {
  Works works;
  for (const int bits : {10, 13, 16, 18, 20, 22, 24, 26, 28}) add_both(works, {.shape = {1 << bits}});
  return works;
}

Works flat_types() {
  Works works;
  add_both(works, {.shape = {large}, .op = Op::max});
  works.push_back({.shape = {large}, .op = Op::argmax});
  for (const DType type : {DType::float64, DType::float16, DType::int64, DType::int32})
    add_both(works, {.shape = {large}, .in = type});
  add_both(works, {.shape = {large}, .in = DType::int32, .out = DType::int64});
  return works;
}

Works thirteen_shapes() {
  Works works;
  for (const auto& [shape, axis] : shapes_and_axes()) add_both(works, {.shape = shape, .axes = {axis}});
  return works;
}

// The same draws in every run.
class Draws {
 public:
  int below(int limit) { return static_cast<int>(bits_() % limit); }

  void shuffle(Dims& items) {
    for (int last = items.size() - 1; last > 0; --last) std::swap(items[last], items[below(last + 1)]);
  }

  // One to four axes with 2^26 to 2^27 elements, the extents log-uniform and at least 2.
  Dims shape() {
    const int rank = below(20) == 0 ? 1 : 2 + below(3);
    double left = std::exp2(26 + unit() / 2);
    Dims extents;
    for (int axis = rank - 1; axis > 0; --axis) {
      extents.push_back(static_cast<std::int64_t>(2 * std::pow(left / std::exp2(axis + 1), unit())));
      left /= static_cast<double>(extents.back());
    }
    extents.push_back(static_cast<std::int64_t>(std::ceil(left)));
    shuffle(extents);
    return extents;
  }

  Dims some_axes(int rank, int one_in) {
    Dims axes;
    for (int axis = 0; axis < rank; ++axis) {
      if (below(one_in) == 0) axes.push_back(axis);
    }
    return axes;
  }

 private:
  double unit() { return static_cast<double>(bits_() >> 11) * 0x1p-53; }

  std::mt19937_64 bits_{2026};  // NOLINT(bugprone-random-generator-seed)
};

Works random_shapes() {
  Draws draws;
  Works works;
  for (int made = 0; made < 200; ++made) {
    const Dims shape = draws.shape();
    add_both(works, {.shape = shape,
                     .axes = {draws.below(shape.size())},
                     .in_shift = draws.below(4),
                     .out_shift = draws.below(4)});
  }
  return works;
}

// Each of these differs in one way from the random shapes.
Works random_views() {
  Draws draws;
  Works works;
  for (int made = 0; made < 60; ++made) {
    Work work = {.shape = draws.shape()};
    const int rank = work.shape.size();
    work.axes = {draws.below(rank)};
    if (made % 4 == 0) {
      work.memory_order = draws.some_axes(rank, 1);
      draws.shuffle(work.memory_order);
    } else if (made % 4 == 1) {
      work.flipped = {draws.below(rank)};
      work.reverse = draws.below(2) == 0;
    } else if (made % 4 == 2) {
      work.padding = work.shape.back() >= 64 ? 1 + draws.below(7) : 0;
    } else {
      for (work.axes = {}; work.axes.size() < std::min(rank, 2);) work.axes = draws.some_axes(rank, 2);
      works.push_back(work);
      continue;
    }
    add_both(works, work);
  }
  return works;
}

Works random_types() {
  using enum DType;
  Draws draws;
  Works works;
  for (const DType type :
       {boolean, int8, uint8, int16, int32, int64, float16, bfloat16, float64, complex64}) {
    for (int made = 0; made < 6; ++made) {
      const Dims shape = draws.shape();
      add_both(works, {.shape = shape,
                       .axes = {draws.below(shape.size())},
                       .in = type,
                       .out = result_dtype(Op::sum, type)});
    }
  }
  return works;
}

// Layouts and types off the main roads.
Works other_cases() {
  Works works = {{.scan = true, .shape = {large}, .reverse = true},
                 {.shape = {256, 256, 4096}, .axes = {0, 2}},
                 {.shape = {16384, 16384}, .axes = {0, 1}, .memory_order = {1, 0}},
                 {.scan = true, .shape = {16384, 16384}, .axes = {1}, .memory_order = {1, 0}},
                 {.shape = {16384, 16384}, .axes = {0}, .op = Op::argmax}};
  add_both(works, {.shape = {large}, .in_shift = 1, .out_shift = 2});
  add_both(works, {.shape = {large / 2, 2}});
  for (const DType type : {DType::float64, DType::float16, DType::uint8}) {
    const DType out = result_dtype(Op::sum, type);
    add_both(works, {.shape = {large}, .in = type, .out = out});
    add_both(works, {.shape = {16384, 16384}, .in = type, .out = out});
    add_both(works, {.shape = {261378, 1027}, .axes = {1}, .in = type, .out = out});
  }
  return works;
}

// Flat, by rows, by columns, and in rows too short for a block.
Works statistics() {
  Works works;
  for (const auto& [shape, axis] :
       {std::pair{Dims{large}, 0}, {{16384, 16384}, 1}, {{16384, 16384}, 0}, {{4194304, 64}, 1}}) {
    for (const Op op : {Op::mean, Op::var, Op::norm, Op::logsumexp})
      works.push_back({.shape = shape, .axes = {axis}, .op = op});
    works.push_back({.scan = true, .shape = shape, .axes = {axis}, .op = Op::logsumexp});
    add_both(works, {.shape = shape, .axes = {axis}, .two_inputs = true});
  }
  add_both(works, {.shape = {large}, .skip_nan = true});
  works.push_back({.shape = {large}, .op = Op::mean, .skip_nan = true});
  for (const DType type : {DType::float64, DType::bfloat16}) {
    for (const Op op : {Op::var, Op::norm}) works.push_back({.shape = {large / 2}, .op = op, .in = type});
    add_both(works, {.shape = {large / 2}, .in = type, .two_inputs = true});
  }
  return works;
}

// A mode that fails costs only its own figure.
Row measure_beside_newest_cub(Report& report, CudaRig& rig, const Work& work) {
  Row row = rig.measure("cuda/flat", work);
  for (const CubMode& mode : newest_cub_modes()) {
    const auto call = work.scan ? mode.scan : mode.sum;
    if (call == nullptr) continue;
    try {
      rig.measure_flat_peer(row, mode.name, work, call);
    } catch (const std::exception& error) {
      report.note_failure(mode.name, error.what());
      static_cast<void>(cudaGetLastError());
    }
  }
  return row;
}

std::string cuda_version() {
  return std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

}  // namespace

void run_cuda(Report& report) {
  const Device gpu = devices().at(1);
  report.describe("gpu", gpu.available ? gpu.description : "none: " + gpu.description);
  if (!gpu.available) return;
  CudaRig rig;
  report.describe("cuda", cuda_version());
  report.describe("cub", cub_version());
  if (!newest_cub_version().empty()) report.describe("newest_cub", newest_cub_version());
  report.describe("copy_gb_per_s", std::to_string(std::lround(rig.copy_rate() / 1e3)));
  const auto run = [&](const std::string& group, const Works& works) {
    report.run(group, [&] {
      for (const Work& work : works) report.add(rig.measure(group, work));
    });
  };
  report.run("cuda/flat", [&] {
    for (const Work& work : flat_sizes()) report.add(measure_beside_newest_cub(report, rig, work));
  });
  run("cuda/shapes", thirteen_shapes());
  run("cuda/random", random_shapes());
  run("cuda/views", random_views());
  run("cuda/mixed", random_types());
  run("cuda/types", flat_types());
  run("cuda/other", other_cases());
  run("cuda/statistics", statistics());
  run_ragged(report, rig);
  run_products(report, rig);
  report.run("cuda/series", [&] { run_series(report, rig); });
  report.run("cuda/collectives", [&] { run_collectives(report, rig); });
}

}  // namespace treefold::bench
