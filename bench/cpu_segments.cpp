// Segments and scatter-add on the CPU, beside plain loops on one thread.
#include <numeric>

#include "cpu_rig.hpp"
#include "treefold/treefold.hpp"

namespace treefold::bench {
namespace {

constexpr std::int64_t elements = 1 << 25;

class SegmentBench {
 public:
  SegmentBench(Report& report, int threads)
      : report_(report), threads_(threads), cpu_(on_cpu({.threads = threads})) {}

  void reduce(const NamedOffsets& mix) {
    const std::vector<std::int32_t>& offsets = mix.offsets;
    const std::int64_t count = std::ssize(offsets) - 1;
    const auto ours = [&] { segment_reduce(cpu_, input_, offsets, view(out_, {count}), sum); };
    const auto loop = [&] {
      for (std::int64_t s = 0; s < count; ++s)
        out_[s] = std::accumulate(in_ + offsets[s], in_ + offsets[s + 1], 0.0F);
    };
    Row row = row_for("segment_reduce", {elements}, mix.name, elements + 2 * count);
    ours();
    for (std::int64_t s = 0; s < count && row.correct; ++s)
      row.correct = out_[s] == total(offsets[s], offsets[s + 1]);
    race(row, elements, {{"treefold", ours}, {"a loop", loop}});
    report_.add(row);
  }

  void scan(const NamedOffsets& mix) {
    const std::vector<std::int32_t>& offsets = mix.offsets;
    const std::int64_t count = std::ssize(offsets) - 1;
    const auto ours = [&] { segment_scan(cpu_, input_, offsets, output_, sum); };
    const auto loop = [&] {
      for (std::int64_t s = 0; s < count; ++s)
        std::partial_sum(in_ + offsets[s], in_ + offsets[s + 1], out_ + offsets[s]);
    };
    Row row = row_for("segment_scan", {elements}, mix.name, 2 * elements + count);
    ours();
    for (std::int64_t s = 0; s < count && row.correct; ++s)
      row.correct = out_[offsets[s + 1] - 1] == total(offsets[s], offsets[s + 1]);
    race(row, elements, {{"treefold", ours}, {"a loop", loop}});
    report_.add(row);
  }

  // With `hot`, every other key is the same.
  void scatter(std::int64_t groups, std::int64_t features, bool hot) {
    const std::int64_t count = elements / features;
    std::vector<std::int32_t> keys = random_keys(count, groups);
    for (std::int64_t i = 0; hot && i < count; i += 2) keys[i] = 0;
    const Grouping grouping(cpu_, keys, groups);
    const auto values = view(in_, {count, features});
    const auto out = view(out_, {groups, features});
    const auto from_keys = [&] { scatter_reduce(cpu_, values, keys, out, sum); };
    const auto from_grouping = [&] { scatter_reduce(cpu_, values, grouping, out, sum); };
    const auto loop = [&] {
      std::fill_n(out_, groups * features, 0.0F);
      if (features == 1) {
        for (std::int64_t i = 0; i < count; ++i) out_[keys[i]] += in_[i];
        return;
      }
      for (std::int64_t i = 0; i < count; ++i) {
        float* const sums = out_ + keys[i] * features;
        std::transform(sums, sums + features, in_ + i * features, sums, std::plus{});
      }
    };
    const auto add = [&](const std::string& how, const std::function<void()>& ours) {
      Row row = row_for("scatter_reduce", {count, features},
                        std::to_string(groups) + (hot ? " groups, one hot, " : " groups, ") + how,
                        elements + count + groups * features);
      std::fill_n(out_, groups * features, 0.0F);
      ours();
      for (const std::int64_t group : {std::int64_t{0}, groups - 1}) {
        std::vector<float> line;
        for (std::int64_t i = 0; i < count; ++i) {
          if (keys[i] == group) line.push_back(in_[(i + 1) * features - 1]);
        }
        const auto term = [&](std::int64_t i) { return line[i]; };
        row.correct = row.correct && out_[(group + 1) * features - 1] == tree_sum(term, 0, std::ssize(line));
      }
      race(row, elements, {{"treefold", ours}, {"a loop", loop}});
      report_.add(row);
    };
    add("from keys", from_keys);
    add("kept grouping", from_grouping);
  }

 private:
  [[nodiscard]] Row row_for(const char* call, const std::vector<std::int64_t>& shape, const std::string& note,
                            std::int64_t words) const {
    return {.group = "cpu/segments",
            .call = call,
            .shape = shape,
            .threads = threads_,
            .note = note,
            .bytes = 4 * words,
            .correct = true};
  }

  [[nodiscard]] float total(std::int64_t begin, std::int64_t end) const {
    return tree_sum([&](std::int64_t i) { return in_[i]; }, begin, end - begin);
  }

  Report& report_;
  int threads_;
  CpuExecutor cpu_;
  Buffer<float> input_ = random_numbers<float>(elements);
  Buffer<float> output_ = random_numbers<float>(elements);
  float* in_ = input_.data();
  float* out_ = output_.data();
};

}  // namespace

void run_cpu_segments(Report& report) {
  if (!report.wants("cpu/segments")) return;
  const std::vector<NamedOffsets> mixes = segment_mixes(elements);
  for (const int threads : thread_counts()) {
    SegmentBench bench(report, threads);
    for (const NamedOffsets& mix : mixes) bench.reduce(mix);
    for (const NamedOffsets& mix : mixes) bench.scan(mix);
    bench.scatter(1 << 10, 1, false);
    bench.scatter(1 << 20, 1, false);
    bench.scatter(1 << 20, 1, true);
    bench.scatter(1 << 15, 64, false);
  }
}

}  // namespace treefold::bench
