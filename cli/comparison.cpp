#include "comparison.hpp"

#include <algorithm>

#include "formats/numbers.hpp"

namespace treefold::cli {
namespace {

constexpr std::string_view row_format = "{:<26} {:<16} {:>12} {:>12}";

std::string milliseconds(Seconds time) { return formatted("{:.3f} ms", time.count() * 1e3); }

std::string element_text(const AnyBuffer& array, std::size_t index) {
  std::string text;
  append_number(text, array.dtype(), &bytes_of(array)[index * size_of(array.dtype())]);
  return text;
}

std::optional<std::string> first_difference(const AnyBuffer& expected, const AnyBuffer& found) {
  const std::string_view bytes = bytes_of(expected);
  if (bytes == bytes_of(found)) return std::nullopt;
  const auto offset = std::ranges::mismatch(bytes, bytes_of(found)).in1 - bytes.begin();
  const std::size_t index = static_cast<std::size_t>(offset) / size_of(expected.dtype());
  return formatted("element {} is {}, not {}", index, element_text(found, index),
                   element_text(expected, index));
}

}  // namespace

void Comparison::add(std::string_view label, Trial trial) {
  std::string row = formatted(row_format, label, digest(bytes_of(trial.result)), milliseconds(trial.time),
                              trial.transfers ? milliseconds(*trial.transfers) : "-");
  ++trials_;
  if (!first_) {
    report_(formatted("result: {}\n", describe(trial.result.dtype(), trial.result.shape())));
    report_(formatted(row_format, "device", "digest", "time", "transfers") + '\n');
    first_ = std::move(trial.result);
  } else if (const auto difference = first_difference(*first_, trial.result)) {
    ++different_;
    row += "  DIFFERS: " + *difference;
  }
  report_(row + '\n');
}

void Comparison::add_absent(std::string_view label, std::string_view reason) const {
  report_(formatted("{:<26} absent: {}\n", label, reason));
}

Status Comparison::conclude() const {
  if (different_ > 0) {
    report_(formatted("results that differ from the first: {} of {}\n", different_, trials_));
    return Status::different;
  }
  report_(formatted("all {} results have the same bits\n", trials_));
  return Status::done;
}

}  // namespace treefold::cli
