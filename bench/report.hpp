// Collects the benchmark's timings, prints each as it comes, and writes them all as JSON.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace treefold::bench {

// One piece of work, timed for treefold and for its peers.
struct Row {
  std::string group;  // such as "cuda/flat" or "cpu/shapes"
  std::string call;   // "reduce" or "scan"
  std::string op = "sum";
  std::string dtype = "float32";
  std::vector<std::int64_t> shape = {};
  int axis = 0;
  int threads = 0;         // on the CPU
  std::string note = {};   // anything else that tells rows apart
  std::int64_t bytes = 0;  // that must move: the input once and the output once
  bool correct = false;    // whether treefold's result was checked and right
  // Microseconds a call, treefold's first. "floor" is `bytes` over the copy rate of the same run.
  std::vector<std::pair<std::string, double>> times = {};
};

class Report {
 public:
  // The JSON goes to `path`, unless that is empty.
  Report(std::vector<std::string> prefixes, std::string path)
      : prefixes_(std::move(prefixes)), path_(std::move(path)) {}

  // Whether the command line asked for this group.
  [[nodiscard]] bool wants(std::string_view group) const;
  // Records a fact about the machine or the build.
  void describe(const std::string& key, const std::string& value);
  void add(const Row& row);
  // Does the work, and saves. If it throws, its rows are dropped, since part of a group would mislead, and
  // the failure is noted.
  void attempt(const std::string& what, const std::function<void()>& work);
  // The same, if the group is wanted.
  void run(const std::string& group, const std::function<void()>& work);
  void note_failure(const std::string& what, const std::string& reason);
  void save() const;

  [[nodiscard]] bool all_correct() const;
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] bool empty() const { return rows_.empty(); }

 private:
  [[nodiscard]] std::string json() const;

  std::vector<std::string> prefixes_;
  std::string path_;
  bool failed_ = false;
  std::map<std::string, std::string> machine_;
  std::vector<Row> rows_;
};

void run_cpu(Report& report);
void run_cuda(Report& report);
void run_opencl(Report& report);

}  // namespace treefold::bench
