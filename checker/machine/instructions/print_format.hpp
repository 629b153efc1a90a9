// The formats of a kernel's printf.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace treefold::check {

// `take` gives the next argument, of 4 or 8 bytes. A conversion that a GPU lacks, as %n, is printed as it is.
std::string formatted(std::string_view format, const std::function<std::uint64_t(int bytes)>& take,
                      const std::function<std::string(std::uint64_t address)>& string_at);

}  // namespace treefold::check
