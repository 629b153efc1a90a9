// The table and the verdict of `treefold compare`, apart from the devices that feed it.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "array.hpp"
#include "io/descriptor.hpp"
#include "status.hpp"

namespace treefold::cli {

using Seconds = std::chrono::duration<double>;

struct Trial {
  AnyBuffer result;  // on the host
  Seconds time = {};
  std::optional<Seconds> transfers = std::nullopt;  // the input's trip to the device and the result's back
};

// Holds each result against the first, byte for byte. The digests are for the reader, and for other machines.
class Comparison {
 public:
  explicit Comparison(Sink report) : report_(std::move(report)) {}

  // Every result has the same type and shape.
  void add(std::string_view label, Trial trial);
  void add_absent(std::string_view label, std::string_view reason) const;
  [[nodiscard]] Status conclude() const;

 private:
  Sink report_;
  std::optional<AnyBuffer> first_;
  int trials_ = 0;
  int different_ = 0;
};

}  // namespace treefold::cli
