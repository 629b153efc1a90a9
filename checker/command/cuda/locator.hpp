// From the runtime's traces to the places that are shown.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "command/cuda/file_names.hpp"
#include "command/output/report.hpp"
#include "command/output/source_files.hpp"

namespace treefold::check {

class Locator {
 public:
  // It adds to the report the source of each place that it returns.
  Locator(std::string program, const FileNames& names, Report& report)
      : program_(std::move(program)), names_(names), report_(report) {}

  // The frames in the user's own files, or else the innermost. `kernel` is the one concerned, if any.
  Trace shown(const Trace& trace, const std::string& kernel = "");
  // Whether it is in device code, and none of it is the user's.
  bool is_only_in_headers(const Trace& trace);

 private:
  struct Frame {
    std::string function;
    Place place;
  };
  struct File {
    std::string shown_name;
    bool is_users;
  };

  const std::vector<Frame>& frames_at(std::uint64_t return_address);
  std::vector<Place> host_places(const Trace& trace, const std::string& kernel);
  const File& file_named(const std::string& name);

  std::string program_;
  const FileNames& names_;
  Report& report_;
  SourceFiles sources_;
  std::map<std::uint64_t, std::vector<Frame>> frames_;
  std::map<std::string, File> files_;
};

}  // namespace treefold::check
