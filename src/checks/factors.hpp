// Checks the alpha and beta of a call.
#pragma once

#include <string_view>

#include "backend.hpp"
#include "treefold/axpby.hpp"

namespace treefold::detail {

// All of `y = alpha * x + beta * y` but `x`. `y` has passed `check_vector`.
Axpby checked_update(std::string_view call, const Backend& backend, const Factor& alpha, const Factor& beta,
                     const AnyView& y);

// Whether the host can tell that the update would only copy `x`.
bool only_copies(const Axpby& update);

}  // namespace treefold::detail
