// Turns a call with a user's OpenCL C in it into a job. The code is an OpenClOperator or an OpenClFunction,
// or an object for the other back ends whose `opencl()` gives one.
#pragma once

#include <string_view>
#include <type_traits>

#include "treefold/custom/inputs.hpp"
#include "treefold/plan/job.hpp"
#include "treefold/plan/user_source.hpp"

namespace treefold::detail {

template <class T>
SourceType source_type(std::string_view name) {
  return {find_dtype<T>(), name, sizeof(T), alignof(T)};
}

template <class Code>
decltype(auto) opencl_form(const Code& code) {
  if constexpr (requires { code.opencl(); }) {
    return code.opencl();
  } else {
    return code;
  }
}

template <class First, class Second, class... Elements, class Function>
void describe_inputs(UserSource& source, const Inputs<First, Second, Elements...>& /*inputs*/,
                     const Function& function) {
  source.input_count = std::is_same_v<First, Indices> ? 0 : sizeof...(Elements);
  int index = 0;
  if constexpr (is_opencl_source<Function>) {
    source.function = {function.source, function.name};
    ((source.inputs[index] = source_type<Elements>(function.input_types[index]), ++index), ...);
  } else {
    ((source.inputs[index++] = source_type<Elements>(source.value.name)), ...);
  }
}

template <class T>
const void* bytes_of(const std::optional<T>& value) {
  return value ? static_cast<const void*>(__builtin_addressof(*value)) : nullptr;
}

template <class How, class T>
void describe_operator(UserSource& source, std::string_view call, const How& how,
                       const OpenClOperator<T>& op) {
  source.op = {op.source, op.name};
  source.value = source_type<T>(op.type);
  source.associative = op.associative;
  source.has_initial = how.options.initial.has_value();
  source.start = detail::bytes_of(source.has_initial ? how.options.initial : op.identity);
  if constexpr (requires { how.options.fill; }) source.fill = detail::bytes_of(how.options.fill);
  if constexpr (How::scans) check_exclusive(call, how.options.exclusive, source.start != nullptr);
}

// R is the type of the function's values. `function` and `op` are in their OpenCL forms.
template <class R, class How, class AnyInputs, class T, class Function, class Operator>
void run_as_source(std::string_view call, const How& how, const Executor& executor, const AnyInputs& inputs,
                   const View<T>& out, const Function& function, const Operator& op) {
  static_assert(!is_opencl_source<Function> || std::is_same_v<Function, OpenClFunction<R>>,
                "treefold: a function's opencl() must give an OpenClFunction of the function's result");
  UserSource source;
  Job job = {Family::sum, Op::sum, nullptr, {}, nullptr, {}};
  LineOrder order = LineOrder::fixed;
  std::string_view lacking;
  if constexpr (is_op_tag<Operator>) {
    job = checked_job(call, op, dtype_of<R>, dtype_of<T>, {.initial = how.options.initial});
    order = line_order(job);
    lacking = lacking_identity(job);
  } else {
    detail::describe_operator(source, call, how, op);
    lacking = source.start != nullptr ? "" : "operator's result";
  }
  source.result = source_type<R>({});
  detail::describe_inputs(source, inputs, function);
  job.source = &source;
  job.in = inputs.argument.first;
  job.in2 = inputs.in2() != nullptr ? inputs.in2()->first : nullptr;
  job.out = detail::first_element(out);
  how.run(executor, job,
          how.lines({call, executor, inputs.argument, detail::argument_of(call, "out", out), inputs.in2()},
                    order, lacking));
}

}  // namespace treefold::detail
