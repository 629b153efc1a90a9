// Segments, runs of keys and scattered sums on the GPU.
#include <algorithm>

#include "cub_peers.hpp"
#include "cuda_rig.hpp"
#include "ragged_data.hpp"

namespace treefold::bench {
namespace {

constexpr DType type = DType::float32;
constexpr std::int64_t elements = 1 << 28;
constexpr std::int64_t scattered = 1 << 26;

std::vector<std::int32_t> keys_of(const std::vector<std::int32_t>& offsets) {
  std::vector<std::int32_t> keys(offsets.back());
  for (std::size_t run = 0; run + 1 < offsets.size(); ++run)
    std::fill(keys.begin() + offsets[run], keys.begin() + offsets[run + 1], static_cast<std::int32_t>(run));
  return keys;
}

// One mix of lengths, as offsets and as keys.
class Mix {
 public:
  Mix(CudaRig& rig, const NamedOffsets& mix)
      : rig_(rig),
        name_(mix.name),
        segments_(static_cast<int>(mix.offsets.size()) - 1),
        offsets_(rig.gpu(), mix.offsets),
        keys_(rig.gpu(), keys_of(mix.offsets)),
        run_keys_(rig.gpu(), {segments_ + 1}),
        run_count_(rig.gpu(), {}) {}

  Row by_offsets(bool scan) {
    Row row = {.group = "cuda/segments",
               .call = scan ? "segment_scan" : "segment_reduce",
               .shape = {elements},
               .note = name_,
               .bytes = 4 * (elements + segments_ + results(scan))};
    rig_.measure(row, type, results(scan),
                 [&](const Executor& executor, const std::uint8_t* in, std::uint8_t* out) {
                   if (scan)
                     return segment_scan(executor, view(in, type, {elements}), offsets_.on(executor),
                                         view(out, type, {elements}), sum);
                   segment_reduce(executor, view(in, type, {elements}), offsets_.on(executor),
                                  view(out, type, {segments_}), sum);
                 });
    if (!scan) {
      rig_.measure_peer(row, "CUB", [&](const Executor& /*gpu*/, const std::uint8_t* in, std::uint8_t* out) {
        check(run_cub_segments(cub_call(scan, in, out), offsets_.data(), segments_));
      });
    }
    measure_cub_by_key(row, scan);
    return row;
  }

  Row by_keys(bool scan) {
    Row row = {.group = "cuda/keys",
               .call = scan ? "scan_by_key" : "reduce_by_key",
               .shape = {elements},
               .note = name_,
               .bytes = 4 * (2 * elements + (scan ? elements : 2 * segments_))};
    std::vector<std::int32_t> host_keys(segments_);
    rig_.measure(
        row, type, results(scan), [&](const Executor& executor, const std::uint8_t* in, std::uint8_t* out) {
          const auto values = view(in, type, {elements});
          const auto to = view(out, type, {results(scan)});
          if (scan) return scan_by_key(executor, keys_.on(executor), values, to, sum);
          if (executor.space() == Space::host)
            return static_cast<void>(reduce_by_key(executor, keys_.on(executor), values, host_keys, to, sum));
          reduce_by_key(executor, keys_.on(executor), values, view(run_keys_.data(), {segments_}), to,
                        run_count_, sum);
        });
    measure_cub_by_key(row, scan);
    return row;
  }

 private:
  [[nodiscard]] std::int64_t results(bool scan) const { return scan ? elements : segments_; }

  CubCall cub_call(bool scan, const void* in, void* out) {
    return {scan,
            sum,
            type,
            type,
            in,
            out,
            elements,
            rig_.peer_scratch().data(),
            rig_.peer_scratch().size_bytes(),
            rig_.stream()};
  }

  void measure_cub_by_key(Row& row, bool scan) {
    rig_.measure_peer(
        row, "CUB by key", [&](const Executor& /*gpu*/, const std::uint8_t* in, std::uint8_t* out) {
          check(run_cub_by_key(cub_call(scan, in, out), keys_.data(), run_keys_.data(), segments_));
        });
  }

  CudaRig& rig_;
  std::string name_;
  int segments_;
  Mirrored<std::int32_t> offsets_;
  Mirrored<std::int32_t> keys_;
  Buffer<std::int32_t> run_keys_;
  Buffer<std::int64_t> run_count_;
};

// Rows of features, in segments that follow the power law.
Row measure_features(CudaRig& rig, bool scan, std::int64_t features) {
  const std::int64_t rows = elements / features;
  const std::vector<std::int32_t> host_offsets = power_law_offsets(rows);
  const Mirrored offsets(rig.gpu(), host_offsets);
  const std::int64_t results = scan ? rows : std::ssize(host_offsets) - 1;
  Row row = {.group = "cuda/features",
             .call = scan ? "segment_scan" : "segment_reduce",
             .shape = {rows, features},
             .note = "power law",
             .bytes = 4 * ((rows + results) * features + std::ssize(host_offsets))};
  rig.measure(row, type, results * features,
              [&](const Executor& executor, const std::uint8_t* in, std::uint8_t* out) {
                const auto values = view(in, type, {rows, features});
                const auto to = view(out, type, {results, features});
                if (scan) return segment_scan(executor, values, offsets.on(executor), to, sum);
                segment_reduce(executor, values, offsets.on(executor), to, sum);
              });
  return row;
}

struct Scatter {
  std::int64_t groups;
  std::int64_t features = 1;
  bool hot = false;  // whether one group gets everything
};

void measure_scatter(Report& report, CudaRig& rig, const Scatter& scatter) {
  const std::int64_t rows = std::min(scattered, elements / scatter.features);
  const std::vector<std::int32_t> drawn =
      scatter.hot ? std::vector<std::int32_t>(rows, 1) : random_keys(rows, scatter.groups);
  const Mirrored keys(rig.gpu(), std::vector<std::int64_t>(drawn.begin(), drawn.end()));
  const Grouping on_host(on_cpu(), drawn, scatter.groups);
  const Grouping on_gpu(rig.gpu(), keys.on(rig.gpu()), scatter.groups);
  for (const bool kept : {false, true}) {
    Row row = {.group = "cuda/scatter",
               .call = "scatter_reduce",
               .shape = {rows, scatter.features},
               .note = std::to_string(scatter.groups) + " groups" + (scatter.hot ? ", one hot" : "") +
                       (kept ? ", kept" : ""),
               .bytes = 8 * rows + 4 * (rows + scatter.groups) * scatter.features};
    rig.measure(row, type, scatter.groups * scatter.features,
                [&](const Executor& executor, const std::uint8_t* in, std::uint8_t* out) {
                  const auto values = view(in, type, {rows, scatter.features});
                  const auto to = view(out, type, {scatter.groups, scatter.features});
                  if (!kept) return scatter_reduce(executor, values, keys.on(executor), to, sum);
                  scatter_reduce(executor, values, executor.space() == Space::host ? on_host : on_gpu, to,
                                 sum);
                });
    report.add(row);
  }
}

}  // namespace

void run_ragged(Report& report, CudaRig& rig) {
  if (report.wants("cuda/segments") || report.wants("cuda/keys")) {
    report.attempt("cuda/segments or cuda/keys", [&] {
      for (const NamedOffsets& named : segment_mixes(elements)) {
        Mix mix(rig, named);
        for (const bool scan : {false, true}) {
          if (report.wants("cuda/segments")) report.add(mix.by_offsets(scan));
          if (report.wants("cuda/keys")) report.add(mix.by_keys(scan));
        }
      }
    });
  }
  report.run("cuda/features", [&] {
    for (const std::int64_t features : {3, 64}) {
      for (const bool scan : {false, true}) report.add(measure_features(rig, scan, features));
    }
  });
  report.run("cuda/scatter", [&] {
    for (const Scatter& scatter : {Scatter{16}, {1024}, {1 << 20}, {1 << 20, 1, true}, {1 << 18, 64}})
      measure_scatter(report, rig, scatter);
  });
}

}  // namespace treefold::bench
