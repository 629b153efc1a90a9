// Lines of the user's files, each file read once.
#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "command/system/files.hpp"
#include "report/finding.hpp"

namespace treefold::check {

class SourceFiles {
 public:
  std::optional<std::string> line_at(const Place& place) {
    const auto [entry, is_new] = lines_.try_emplace(place.file);
    Words& lines = entry->second;
    try {
      if (is_new && is_file(place.file)) lines = split(replaced(read_file(place.file), "\r\n", "\n"), '\n');
    } catch (const std::runtime_error&) {
      return std::nullopt;
    }
    if (place.line < 1 || static_cast<std::size_t>(place.line) > lines.size()) return std::nullopt;
    return lines[place.line - 1];
  }

 private:
  std::map<std::string, Words> lines_;
};

}  // namespace treefold::check
