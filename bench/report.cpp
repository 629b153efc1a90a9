#include "report.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "treefold/core/dims.hpp"

namespace treefold::bench {

bool Report::wants(std::string_view group) const {
  return prefixes_.empty() || std::ranges::any_of(prefixes_, [&](const std::string& prefix) {
           return group.starts_with(prefix) || prefix.starts_with(group);
         });
}

void Report::describe(const std::string& key, const std::string& value) {
  machine_[key] = value;
  std::printf("%s: %s\n", key.c_str(), value.c_str());
}

void Report::add(const Row& row) {
  rows_.push_back(row);
  std::printf("%s %s %s %s %s axis %d", row.group.c_str(), row.call.c_str(), row.op.c_str(),
              row.dtype.c_str(), to_string(Dims(row.shape)).c_str(), row.axis);
  if (row.threads > 0) std::printf(" threads %d", row.threads);
  std::printf("%s%s: %.1f us", row.note.empty() ? "" : " ", row.note.c_str(), row.times.front().second);
  for (std::size_t peer = 1; peer < row.times.size(); ++peer) {
    const auto& [who, time] = row.times[peer];
    const double ours = row.times.front().second;
    if (who == "floor") {
      std::printf(", %.2f x floor", ours / time);
    } else {
      std::printf(", %.2f x the speed of %s", time / ours, who.c_str());
    }
  }
  std::puts(row.correct ? "" : "  WRONG RESULT");
  std::fflush(stdout);
}

void Report::attempt(const std::string& what, const std::function<void()>& work) {
  const std::size_t rows_before = rows_.size();
  try {
    work();
  } catch (const std::exception& error) {
    rows_.resize(rows_before);
    note_failure(what, error.what());
  }
  save();
}

void Report::run(const std::string& group, const std::function<void()>& work) {
  if (wants(group)) attempt(group, work);
}

void Report::note_failure(const std::string& what, const std::string& reason) {
  failed_ = true;
  std::fprintf(stderr, "%s FAILED: %s\n", what.c_str(), reason.c_str());
}

void Report::save() const {
  if (!path_.empty() && !(std::ofstream(path_) << json() << std::flush))
    throw std::runtime_error("cannot write " + path_);
}

bool Report::all_correct() const { return std::ranges::all_of(rows_, &Row::correct); }

std::string Report::json() const {
  using Json = nlohmann::ordered_json;
  Json rows = Json::array();
  for (const Row& row : rows_) {
    Json times;
    for (const auto& [who, time] : row.times) times[who] = time;
    rows.push_back({{"group", row.group},
                    {"call", row.call},
                    {"op", row.op},
                    {"dtype", row.dtype},
                    {"shape", row.shape},
                    {"axis", row.axis},
                    {"threads", row.threads},
                    {"note", row.note},
                    {"bytes", row.bytes},
                    {"correct", row.correct},
                    {"microseconds", times}});
  }
  return Json{{"machine", machine_}, {"rows", rows}}.dump(1) + "\n";
}

}  // namespace treefold::bench
