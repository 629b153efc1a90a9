// The boundary that no exception crosses.
#pragma once

#include <string_view>

#include "c/arguments.hpp"

namespace treefold::detail::c {

// Only for a catch block. Keeps the exception's message for this thread.
treefold_status report_exception() noexcept;

// Runs `body(arguments)`. `call` starts each message about an argument.
template <class Body>
treefold_status guarded(std::string_view call, const Body& body) noexcept {
  try {
    body(Arguments(call));
    return TREEFOLD_OK;
  } catch (...) {
    return report_exception();
  }
}

}  // namespace treefold::detail::c
