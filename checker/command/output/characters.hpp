// Text from users' files and programs, made fit to be printed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace treefold::check {

// Writes as \xNN the bytes that could steer a terminal or are not UTF-8. Tabs stay.
std::string harmless(std::string_view text);

// A JSON string. A byte that is not UTF-8 becomes a lone surrogate from U+DC80 up, as in Python's file names.
std::string json_string(std::string_view text);

// Without the middle, if it has more than `most` bytes.
std::string shortened(std::string_view text, std::size_t most);

// "950", "12.3 million".
std::string rounded(std::int64_t number);

}  // namespace treefold::check
