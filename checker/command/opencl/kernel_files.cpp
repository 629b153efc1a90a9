#include "command/opencl/kernel_files.hpp"

#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::string_view unnamed_file = "input.cl";

std::string path_in(const std::string& folder, const std::string& name) {
  return folder == "." || name.starts_with('/') ? name : join(folder, "/", name);
}

}  // namespace

std::string file_in_simulation(const std::string& path) {
  for (const std::string& line : split(read_file(path), '\n')) {
    if (const std::string_view name = trimmed(before(line, "#")); !name.empty()) return std::string(name);
  }
  return "";
}

KernelFiles::KernelFiles(const Options& options) {
  Words named = options.files;
  named.push_back(options.program);
  extend(named, options.program_arguments);
  for (const std::string& word : named) {
    if (word.ends_with(".cl")) candidates_.push_back(word);
    if (!word.ends_with(".sim") || !is_file(word)) continue;
    const std::string file = file_in_simulation(word);
    extend(candidates_, {path_in(folder_of(word), file), file});
  }
  for (const std::string& word : named)
    if (is_file(word)) add_folder(folder_of(word));
  add_folder(".");
}

void KernelFiles::add_folder(const std::string& folder) {
  for (const std::string& name : names_in(folder))
    if (name.ends_with(".cl")) candidates_.push_back(path_in(folder, name));
}

std::string KernelFiles::file_of(const LogSite& site, const std::string& kernel) {
  const auto& [file, line] = site.place;
  if (file != unnamed_file) {
    if (is_file(file)) return file.starts_with("./") ? file.substr(2) : file;
    for (const std::string& candidate : candidates_)
      if (base_name(candidate) == base_name(file)) return candidate;
    return file;
  }
  for (const std::string& candidate : candidates_) {
    const auto source = sources_.line_at({candidate, line});
    if (!source || site.excerpt.empty() || trimmed(*source) != site.excerpt) continue;
    // A short line, such as a brace, is in many files.
    const auto [text, is_new] = texts_.try_emplace(candidate);
    if (is_new) text->second = read_file(candidate);
    if (contains(text->second, kernel)) return candidate;
  }
  return join("<source of ", kernel, ">");
}

void KernelFiles::locate(LogEntry& entry, Report& report) {
  for (LogSite& site : entry.sites) {
    if (site.place.line <= 0) continue;
    // After a #line, Oclgrind's excerpt is from the wrong place.
    const bool is_excerpt_right = site.place.file == unnamed_file && !site.excerpt.empty();
    site.place.file = file_of(site, entry.kernel);
    if (const auto source = sources_.line_at(site.place)) {
      report.source_lines[site.place] = *source;
    } else if (is_excerpt_right) {
      report.source_lines[site.place] = site.excerpt;
    }
  }
}

}  // namespace treefold::check
