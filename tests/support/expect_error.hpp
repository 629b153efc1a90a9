// Checks that bad input is refused with the right kind of error and a message that names the cause.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "treefold/core/error.hpp"

namespace treefold::test {

void expect_error(ErrorKind kind, const std::vector<std::string>& phrases,
                  const std::function<void()>& action);

// The same with the whole message.
void expect_message(ErrorKind kind, const std::string& message, const std::function<void()>& action);

}  // namespace treefold::test
