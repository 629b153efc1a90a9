// Runs a call that has a user's operator or function in it. The kernels are compiled in the user's own file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "treefold/core/message.hpp"
#include "treefold/cpu/run.hpp"
#include "treefold/custom/misfits.hpp"
#include "treefold/custom/opencl.hpp"
#include "treefold/plan/job.hpp"
#ifdef __CUDACC__
#include "treefold/cuda/run.cuh"
#endif

// These templates differ with the compiler and its flags, so each such build has a namespace of its own.
#define TREEFOLD_PASTE_NOW(a, b) a##b
#define TREEFOLD_PASTE(a, b) TREEFOLD_PASTE_NOW(a, b)
#ifdef __CUDACC__
#define TREEFOLD_CALLER TREEFOLD_PASTE(cuda_and_, TREEFOLD_CPU_TARGET)
#else
#define TREEFOLD_CALLER TREEFOLD_PASTE(only_, TREEFOLD_CPU_TARGET)
#endif

namespace treefold::detail {
inline namespace TREEFOLD_CALLER {

// What differs between a reduction and a scan.
template <class T>
struct Reducing {
  static constexpr bool scans = false;
  const CustomReduceOptions<T>& options;

  [[nodiscard]] Lines lines(const Call& call, LineOrder order, std::string_view lacking_identity) const {
    return reduction_lines(call, options.axes, order, lacking_identity);
  }
  void run(const Executor& executor, const Job& job, const Lines& lines) const {
    reduce(executor, job, lines);
  }
  template <class Task>
  void run(OnHost /*side*/, const Executor& executor, const Task& task, const Lines& lines) const {
    cpu::reduce_lines(task, lines, cpu::thread_limit(executor));
  }
#ifdef __CUDACC__
  template <class Task>
  void run(OnDevice /*side*/, const Executor& executor, const Task& task, const Lines& lines) const {
    if (lines.count > 0) gpu::reduce_lines(executor.backend(), task, lines);
  }
#endif
};

template <class T>
struct Scanning {
  static constexpr bool scans = true;
  const CustomScanOptions<T>& options;

  [[nodiscard]] ScanKind kind() const {
    return options.exclusive ? ScanKind::exclusive : ScanKind::inclusive;
  }
  [[nodiscard]] Lines lines(const Call& call, LineOrder /*order*/,
                            std::string_view /*lacking_identity*/) const {
    return scan_lines(call, options.axis, options.reverse);
  }
  void run(const Executor& executor, const Job& job, const Lines& lines) const {
    scan(executor, job, lines, kind());
  }
  template <class Task>
  void run(OnHost /*side*/, const Executor& executor, const Task& task, const Lines& lines) const {
    cpu::scan_lines(task, lines, kind(), cpu::thread_limit(executor));
  }
#ifdef __CUDACC__
  template <class Task>
  void run(OnDevice /*side*/, const Executor& executor, const Task& task, const Lines& lines) const {
    if (lines.count > 0 && lines.length > 0) gpu::scan_lines(executor.backend(), task, lines, kind());
  }
#endif
};

// Calls `work(side)`, which is compiled only for the sides that an executor of this type can have.
template <class AnyExecutor, class Work>
void on_its_side(std::string_view call, const AnyExecutor& executor, [[maybe_unused]] const Work& work) {
#ifndef __CUDA_ARCH__
  if constexpr (may_use_cpu<AnyExecutor>) {
    if (executor.space() == Space::host) return work(OnHost{});
  }
#endif
#ifdef __CUDACC__
  if constexpr (may_use_cuda<AnyExecutor>) {
    if (executor.space() == Space::cuda) return work(OnDevice{});
  }
#endif
  fail(ErrorKind::device, call, ": your own operator or function cannot run on ", executor.name(),
       executor.space() == Space::opencl ? ", since it has no opencl() to give its source"
                                         : ", since its file was not compiled with nvcc");
}

template <class How, class AnyExecutor, class AnyInputs, class T, class Function, Custom Operator>
void run_custom(std::string_view call, const How& how, const AnyExecutor& executor, const AnyInputs& inputs,
                const View<T>& out, const Function& function, const Operator& op) {
  const std::optional<T>& initial = how.options.initial;
  const bool has_start = initial || HasIdentity<Operator, T>;
  const auto lines =
      how.lines({call, executor, inputs.argument, detail::argument_of(call, "out", out), inputs.in2()},
                LineOrder::fixed, has_start ? "" : "operator's result");
  if constexpr (How::scans) check_exclusive(call, how.options.exclusive, has_start);
  Held<T> start{};
  if constexpr (HasIdentity<Operator, T>) start = detail::hold<T>(op.identity());
  if (initial) start = detail::hold<T>(*initial);

  on_its_side(call, executor, [&]<class Side>(Side side) {
    const auto source = [&] {
      if constexpr (std::is_same_v<Function, Unchanged> &&
                    std::is_same_v<decltype(inputs.first), Load<Held<T>>>) {
        return inputs.first;
      } else {
        return inputs.mapped(ThenSeal<typename AnyInputs::template Applied<Side, T, Function>>{{function}});
      }
    }();
    using Combine = WithNeutral<CustomOperator<Side, T, Operator>>;
    const Task<Combine, std::remove_cv_t<decltype(source)>, Store<Held<T>>> task = {
        {{op}},
        source,
        {reinterpret_cast<Held<T>*>(detail::first_element(out))},
        {{start, 1}, initial.has_value()}};
    how.run(side, executor, task, lines);
  });
}

// A scan's results must be as wide as its values, or else pass through a sink that narrows them.
template <bool scans, class Output, class T>
auto sink_for(T* out) {
  const Store<Output, Native<T>> typed = {reinterpret_cast<Native<T>*>(out)};
  if constexpr (!scans) {
    return StoreAny<Output>{out, dtype_of<T>};
  } else if constexpr (sizeof(T) == sizeof(Output)) {
    return typed;
  } else {
    return MappedSink<Unchanged, Store<Output, Native<T>>>{{}, typed};
  }
}

// On the CPU a built-in operator keeps the library's kernels, so only the function's loop is compiled here.
template <class How, class AnyExecutor, class AnyInputs, class T, class Function, Op op>
void run_custom(std::string_view call, const How& how, const AnyExecutor& executor, const AnyInputs& inputs,
                const View<T>& out, const Function& function, OpTag<op> /*tag*/) {
  using R = typename AnyInputs::template ResultOf<Function>;
  using Value = TypeOf<working_dtype(op, dtype_of<R>, dtype_of<T>)>;
  Job job = checked_job(call, op, dtype_of<R>, dtype_of<T>, {.initial = how.options.initial});
  job.out = detail::first_element(out);
  const Lines lines =
      how.lines({call, executor, inputs.argument, detail::argument_of(call, "out", out), inputs.in2()},
                line_order(job), lacking_identity(job));
  job.average.length = lines.length;

  on_its_side(call, executor, [&]<class Side>(Side side) {
    auto source = inputs.mapped(
        ThenConvert<Value, R, typename AnyInputs::template Applied<Side, R, Function>>{{function}});
    if constexpr (std::is_same_v<Side, OnHost>) {
      const cpu::ErasedSource erased = cpu::erase<Value>(source);
      job.computed = &erased;
      how.run(executor, job, lines);
    } else {
      const auto prepared = prepare<family_of(lowered(op, dtype_of<T>)), Value>(job);
      using Operator = decltype(prepared.op);
      auto sink = sink_for<How::scans, typename Operator::Output>(detail::first_element(out));
      how.run(side, executor,
              Task<Operator, decltype(source), decltype(sink)>{prepared.op, source, sink, prepared.outside},
              lines);
    }
  });
}

template <class R, class How, class AnyExecutor, class AnyInputs, class T, class Function, class Operator>
void run_compiled_or_as_source(std::string_view call, const How& how, const AnyExecutor& executor,
                               const AnyInputs& inputs, const View<T>& out, const Function& function,
                               const Operator& op) {
  if constexpr (may_use_opencl<AnyExecutor> && has_opencl_form<Function> && has_opencl_form<Operator>) {
    if constexpr (types_suit_opencl<R, T, Function, Operator>()) {
      if (executor.space() == Space::opencl) {
        return detail::run_as_source<R>(call, how, executor, inputs, out, detail::opencl_form(function),
                                        detail::opencl_form(op));
      }
    }
  }
  if constexpr (is_opencl_source<Function> || is_opencl_source<Operator>) {
    fail(ErrorKind::device, call,
         executor.space() == Space::opencl
             ? ": the operator and the function must both have OpenCL C source, to run on "
             : ": OpenCL C source cannot run on ",
         executor.name());
  } else if constexpr (!is_for_opencl<AnyExecutor>) {
    detail::run_custom(call, how, executor, inputs, out, function, op);
  }
}

// Checks at compile time, and runs the call only if nothing is wrong.
template <class How, class AnyExecutor, class Input, class T, class Function, class Operator>
void checked_run(std::string_view call, const How& how, const AnyExecutor& executor, Input& input,
                 const View<T>& out, const Function& function, const Operator& op) {
  static_assert(!std::is_const_v<T>, "treefold: out is const");
  if constexpr (!std::is_const_v<T> && function_fits<AnyExecutor, Input, Function>()) {
    using R = typename InputsOf<Input>::template ResultOf<Function>;
    if constexpr (results_fit<AnyExecutor, R, T, How::scans>(Tag<Operator>{}))
      detail::run_compiled_or_as_source<R>(call, how, executor, detail::inputs_of(call, input), out, function,
                                           op);
  }
}

// Reduces everything, and waits for the result.
template <class T, class Initial, class AnyExecutor, class Input, class Function, class Operator>
T run_to_host(std::string_view call, const CustomReduceOptions<Initial>& options, const AnyExecutor& executor,
              Input& input, const Function& function, const Operator& op) {
  const auto inputs = detail::inputs_of(call, input);
  alignas(T) Held<T> result{};
  fetch_result(call, executor, input_shape(call, inputs.argument, inputs.in2()), options.axes, &result,
               sizeof(T), [&](void* out) {
                 detail::checked_run(call, Reducing<Initial>{options}, executor, input,
                                     treefold::view(static_cast<T*>(out), {}), function, op);
               });
  return unhold<T>(result);
}

}  // namespace TREEFOLD_CALLER
}  // namespace treefold::detail
