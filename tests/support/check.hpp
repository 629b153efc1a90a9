// Runs a case on an executor and reports whatever is wrong: the result, a stray write or a changed input.
#pragma once

#include <functional>

#include "support/array.hpp"
#include "support/case.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold::test {

// On generated input, against the reference.
void check(const Executor& executor, const Case& call);
// On `input`, whose type and shape replace the call's, against the reference.
void check(const Executor& executor, const Case& call, const Array& input);
// The same against `expected`, whose type replaces the call's result type.
void check(const Executor& executor, const Case& call, const Array& input, const Array& expected);

// Returns the result unchecked. `input` has the call's type and shape.
Array run(const Executor& executor, const Case& call, const Array& input);

// The same with something else in place of the library's call.
using Launch = std::function<void(const AnyView& in, const AnyView& out)>;
Array run(const Executor& executor, const Case& call, const Array& input, const Launch& launch);

// Only queues the library's call, on views that the caller has made.
void launch(const Executor& executor, const Case& call, const AnyConstView& in, const AnyView& out);

}  // namespace treefold::test
