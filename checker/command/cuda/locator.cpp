#include "command/cuda/locator.hpp"

#include <algorithm>

#include "command/cuda/toolkit.hpp"
#include "command/system/process.hpp"
#include "report/channel.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

// Enough to tell one caller from another, without all of a recursion.
constexpr std::size_t most_frames = 8;

bool is_generated(const std::string& file) {
  const std::string name = base_name(file);
  return name.ends_with(".stub.c") || name.starts_with("tmpxft_");
}

}  // namespace

// Several, if functions were inlined there.
const std::vector<Locator::Frame>& Locator::frames_at(std::uint64_t return_address) {
  const auto [entry, is_new] = frames_.try_emplace(return_address);
  if (!is_new || find_program("addr2line").empty()) return entry->second;
  const Words lines =
      split(run_tool({{"addr2line", "-i", "-f", "-e", program_, hex(return_address - 1)}}).output, '\n');
  std::string function;
  for (const std::string& line : lines) {
    const std::size_t colon = line.rfind(':');
    if (!line.starts_with('/') || colon == line.npos) {
      function = demangled(line);
    } else if (const int number = leading_number(line.substr(colon + 1)); number > 0) {
      entry->second.push_back({function, {line.substr(0, colon), number}});
    }
  }
  return entry->second;
}

// nvcc turns a kernel into a host function of the same name, which calls a stub. Neither is the user's code.
std::vector<Place> Locator::host_places(const Trace& trace, const std::string& kernel) {
  std::vector<Place> places;
  for (const std::uint64_t address : trace.addresses) {
    for (const auto& [function, place] : frames_at(address)) {
      const bool is_wrapper = contains(function, "__device_stub_") || (!kernel.empty() && function == kernel);
      if (!is_wrapper && !is_generated(place.file)) places.push_back(place);
    }
  }
  return places;
}

const Locator::File& Locator::file_named(const std::string& name) {
  const auto [entry, is_new] = files_.try_emplace(name);
  if (is_new) entry->second = {names_.shown(name), names_.is_named_by_user(name) || !is_library_header(name)};
  return entry->second;
}

bool Locator::is_only_in_headers(const Trace& trace) {
  return !trace.places.empty() && std::ranges::none_of(trace.places, [&](const Place& place) {
    return file_named(place.file).is_users;
  });
}

Trace Locator::shown(const Trace& trace, const std::string& kernel) {
  std::vector<Place> all = trace.places;
  if (all.empty() || is_only_in_headers(trace)) {
    const std::vector<Place> host = host_places(trace, kernel);
    // A kernel that a library launched is shown where the user calls the library.
    if (all.empty() || (!host.empty() && !file_named(host[0].file).is_users))
      all.insert(all.end(), host.begin(), host.end());
  }
  std::erase_if(all, [](const Place& place) { return place.line <= 0; });

  std::vector<Place> places;
  for (const Place& place : all) {
    const File& file = file_named(place.file);
    const Place renamed{file.shown_name, place.line};
    const bool is_repeat = !places.empty() && places.back() == renamed;
    if (file.is_users && !is_repeat && places.size() < most_frames) places.push_back(renamed);
  }
  if (places.empty() && !all.empty()) places.push_back({file_named(all[0].file).shown_name, all[0].line});

  for (const Place& place : places)
    if (const auto source = sources_.line_at(place)) report_.source_lines[place] = *source;
  return {places};
}

}  // namespace treefold::check
