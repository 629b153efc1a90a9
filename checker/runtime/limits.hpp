// What a card allows a kernel.
#pragma once

#include <optional>

#include "runtime/abi.hpp"
#include "runtime/symbols.hpp"

namespace treefold::check {

struct Refusal {
  Status status;
  std::string why;
  std::string mend;
};

std::optional<Refusal> refusal_of(const Card& card, const Kernel& kernel, const LaunchConfiguration& launch,
                                  bool cooperative);

std::int64_t resident_blocks(const Card& card, const Kernel& kernel, const LaunchConfiguration& launch);
std::int64_t most_threads(const Card& card, const Kernel& kernel);
std::int64_t blocks_per_multiprocessor(const Card& card, const Kernel& kernel, std::int64_t threads,
                                       std::int64_t dynamic_shared_bytes);

}  // namespace treefold::check
