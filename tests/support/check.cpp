#include "support/check.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "support/data.hpp"
#include "support/placed_array.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"
#include "treefold/reduce.hpp"
#include "treefold/scan.hpp"

namespace treefold::test {
namespace {

Case with_input(Case call, const Array& input) {
  call.in = input.type;
  call.shape = input.shape;
  return call;
}

Array run_placed(const Executor& executor, const Case& call, PlacedArray& in, const Launch& launch) {
  std::optional<PlacedArray> separate;
  if (!call.in_place)
    separate.emplace(executor, call.out_type(), call.out_shape(), call.out_layout, call.margins);
  PlacedArray& out = separate ? *separate : in;
  AnyView out_view = out.view();
  out_view.dtype = call.out_type();
  launch(in.view(), out_view);
  executor.wait();

  auto [result, stray_write] = out.fetch();
  if (stray_write)
    report_failure(describe(call), "wrote outside out's elements, at byte " + std::to_string(*stray_write));
  if (const auto changed = separate ? in.first_changed_byte() : std::nullopt)
    report_failure(describe(call), "changed in, at byte " + std::to_string(*changed));
  result.type = call.out_type();
  return std::move(result);
}

// Runs `action`, making sure that an error from it says which case was running.
Array naming_case(const Case& call, const std::function<Array()>& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw std::runtime_error(describe(call) + "\n  threw: " + error.what());
  }
}

Launch library_call(const Executor& executor, const Case& call) {
  return [&](const AnyView& in, const AnyView& out) { launch(executor, call, in, out); };
}

void compare(const Executor& executor, const Case& call, const Array& input, const Array* expected) {
  try {
    PlacedArray in(executor, input, call.in_layout, call.margins);
    const Array actual = run_placed(executor, call, in, library_call(executor, call));
    const std::string difference =
        expected != nullptr ? describe_difference(actual, *expected)
                            : describe_difference(actual, call.in_layout.strides.empty()
                                                              ? reference(call, input)
                                                              : reference(call, in.placed_values()));
    if (!difference.empty()) report_failure(describe(call), difference);
  } catch (const Error& error) {
    report_failure(describe(call), std::string("threw: ") + error.what());
  }
}

}  // namespace

void launch(const Executor& executor, const Case& call, const AnyConstView& in, const AnyView& out) {
  if (call.form == reduction) {
    reduce(executor, in, out, call.op,
           {.axes = call.axes ? AxisSet(*call.axes) : AxisSet(),
            .initial = call.initial,
            .skip_nan = call.skip_nan,
            .ddof = call.ddof});
  } else {
    scan(executor, in, out, call.op,
         {.axis = call.axes ? std::optional((*call.axes)[0]) : std::nullopt,
          .exclusive = call.form == exclusive,
          .reverse = call.reverse,
          .initial = call.initial,
          .skip_nan = call.skip_nan});
  }
}

Array run(const Executor& executor, const Case& call, const Array& input, const Launch& launch) {
  return naming_case(call, [&] {
    PlacedArray in(executor, input, call.in_layout, call.margins);
    return run_placed(executor, call, in, launch);
  });
}

Array run(const Executor& executor, const Case& call, const Array& input) {
  return run(executor, call, input, library_call(executor, call));
}

void check(const Executor& executor, const Case& call) { compare(executor, call, make_input(call), nullptr); }

void check(const Executor& executor, const Case& call, const Array& input) {
  compare(executor, with_input(call, input), input, nullptr);
}

void check(const Executor& executor, const Case& call, const Array& input, const Array& expected) {
  Case complete = with_input(call, input);
  complete.out = expected.type;
  compare(executor, complete, input, &expected);
}

}  // namespace treefold::test
