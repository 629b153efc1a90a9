#include "command/opencl/oclgrind_log.hpp"

#include "report/text.hpp"

namespace treefold::check {
namespace {

// From "Global(1,0,0) Local(1,0,0) Group(0,0,0)", or only the last of these.
std::string who_in(std::string_view line) {
  std::string group = join("group (", before(after(line, "Group("), ")"), ")");
  if (!contains(line, "Local(")) return group;
  return join("work-item (", before(after(line, "Local("), ")"), ") of ", group);
}

// From "At line 12 (column 16) of input.cl:".
Place place_in(std::string_view line) {
  std::string_view file = after(line, " of ");
  if (file.ends_with(':')) file.remove_suffix(1);
  return {std::string(file), leading_number(after(line, "At line "))};
}

}  // namespace

LogEntry parse_entry(const Words& lines) {
  LogEntry entry;
  entry.headline = lines.at(0);
  std::string who;
  bool expects_excerpt = false;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view line = trimmed(lines[i]);
    const bool is_indented = lines[i].starts_with("\t  ");
    if (expects_excerpt) {
      if (line != "(source not available)") entry.sites.back().excerpt = line;
      expects_excerpt = false;
    } else if (is_indented) {
      entry.sites.push_back({who, std::string(line), {}, ""});
      who.clear();
    } else if (line.starts_with("At line ") && !entry.sites.empty()) {
      entry.sites.back().place = place_in(line);
      expects_excerpt = true;
    } else if (line.starts_with("Kernel:")) {
      entry.kernel = trimmed(after(line, ":"));
    } else if (contains(line, "Group(")) {
      who = who_in(line);
    } else if (line.starts_with("Work-group:")) {
      who = join("group ", trimmed(after(line, ":")));
    } else if (!line.empty()) {
      entry.others.emplace_back(line);
    }
  }
  if (!who.empty()) entry.sites.push_back({who, "", {}, ""});
  return entry;
}

}  // namespace treefold::check
