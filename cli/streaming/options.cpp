#include "streaming/options.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "formats/numbers.hpp"
#include "status.hpp"
#include "streaming/tuning.hpp"

namespace treefold::cli {
namespace {

// A number, then perhaps K, M, G or T for a power of 1024, then perhaps B or iB.
std::optional<double> parse_size(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  const std::size_t unit_start = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_as<double>(std::string_view(text).substr(0, unit_start));
  const std::string unit = text.substr(unit_start);
  if (!number || unit.empty() || unit == "B") return number;
  const std::size_t power = std::string_view("KMGT").find(unit[0]);
  const std::string rest = unit.substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "B" || rest == "IB")) return std::nullopt;
  return std::ldexp(*number, 10 * static_cast<int>(power + 1));
}

}  // namespace

Budget StreamOptions::budget() const {
  if (!memory) return {tuning::default_budget, false};
  const auto bytes = parse_size(*memory);
  if (!bytes) fail("--memory: '{}' is not a size, such as 500K, 64M or 1.5G", *memory);
  if (*bytes < tuning::least_budget) fail("--memory: '{}' is below the least, 1K", *memory);
  constexpr double beyond_any_machine = 0x1p62;
  return {static_cast<std::int64_t>(std::min(*bytes, beyond_any_machine)), true};
}

}  // namespace treefold::cli
