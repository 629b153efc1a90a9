// Short compile errors for users' types, operators and functions. Each check returns whether all is well, so
// that its caller can stop, and the message is not buried under those of the kernels.
#pragma once

#include <string_view>
#include <type_traits>

#include "treefold/core/op.hpp"
#include "treefold/custom/inputs.hpp"
#include "treefold/executor.hpp"
#include "treefold/plan/user_source.hpp"

namespace treefold::detail {

#ifdef __CUDACC__
constexpr bool under_nvcc = true;
#else
constexpr bool under_nvcc = false;
#endif

template <class AnyExecutor>
constexpr bool is_for_cpu = std::is_base_of_v<CpuExecutor, AnyExecutor>;
template <class AnyExecutor>
constexpr bool is_for_cuda = std::is_base_of_v<CudaExecutor, AnyExecutor>;
template <class AnyExecutor>
constexpr bool is_for_opencl = std::is_base_of_v<OpenClExecutor, AnyExecutor>;

template <class AnyExecutor>
constexpr bool may_use_cpu = !is_for_cuda<AnyExecutor> && !is_for_opencl<AnyExecutor>;
template <class AnyExecutor>
constexpr bool may_use_cuda = under_nvcc && !is_for_cpu<AnyExecutor> && !is_for_opencl<AnyExecutor>;
template <class AnyExecutor>
constexpr bool may_use_opencl = !is_for_cpu<AnyExecutor> && !is_for_cuda<AnyExecutor>;

template <class Code>
constexpr bool has_opencl_form =
    is_opencl_source<Code> || is_op_tag<Code> || std::is_same_v<Code, Unchanged> ||
    requires(const Code& code) { code.opencl(); };

// Only the type's name tells a lambda from a struct. Missing one costs nothing but nvcc's own, longer
// message.
template <class Function>
constexpr bool is_host_lambda() {
  return !is_extended_lambda<Function> &&
         std::string_view(__PRETTY_FUNCTION__).find("Function = lambda [") != std::string_view::npos;
}

// What a call returns once it has failed a check. It converts to anything, to add no error of its own.
struct Misfit {
  template <class T>
  operator T() const;
};

template <class AnyExecutor, class Code>
  requires(is_opencl_source<Code> || is_for_opencl<AnyExecutor>)
constexpr bool can_run() {
  static_assert(may_use_opencl<AnyExecutor>, "treefold: OpenCL C source needs an executor for OpenCL");
  static_assert(
      has_opencl_form<Code>,
      "treefold: OpenCL needs an OpenClOperator or OpenClFunction, or an object whose opencl() gives one");
  return may_use_opencl<AnyExecutor> && has_opencl_form<Code>;
}

template <class AnyExecutor, class Function>
constexpr bool can_run() {
  constexpr bool on_cuda = may_use_cuda<AnyExecutor>;
  constexpr bool lacks_nvcc = is_for_cuda<AnyExecutor> && !under_nvcc;
  constexpr bool pointer = on_cuda && !std::is_class_v<Function>;
  constexpr bool host_only = on_cuda && is_host_lambda<Function>();
  constexpr bool device_only = may_use_cpu<AnyExecutor> && is_device_lambda<Function>;
  static_assert(!lacks_nvcc, "treefold: your own operator or function needs nvcc to run on CUDA");
  static_assert(!pointer, "treefold: a GPU cannot call a function pointer; pass a lambda or a struct");
  static_assert(!host_only,
                "treefold: a lambda for a GPU must be marked __device__, with nvcc's --extended-lambda");
  static_assert(!device_only,
                "treefold: a __device__ lambda needs a CudaExecutor; for any other, add __host__");
  return !lacks_nvcc && !pointer && !host_only && !device_only;
}

template <class AnyExecutor, class T, class Operator>
constexpr bool custom_operator_fits() {
  constexpr bool copyable = can_be_held<T>;
  // Past these sizes, one warp's share of a tile outgrows shared memory.
  constexpr bool small = !may_use_cuda<AnyExecutor> || is_opencl_source<Operator> ||
                         sizeof(T) <= (sizeof(T) % 4 == 0 ? 128 : 64);
  constexpr bool callable = is_device_lambda<Operator> || std::is_same_v<Operator, OpenClOperator<T>> ||
                            std::is_invocable_r_v<T, const Operator&, const T&, const T&>;
  static_assert(copyable, "treefold: the element type must be trivially copyable");
  static_assert(small,
                "treefold: on CUDA an element may have 128 bytes, or 64 if its size is no multiple of 4");
  static_assert(callable,
                "treefold: the operator must be callable as `T operator()(T earlier, T later) const`");
  if constexpr (copyable && small && callable) return can_run<AnyExecutor, Operator>();
  return false;
}

template <class AnyExecutor, class Input, class Function>
constexpr bool function_fits() {
  static_assert(!std::is_floating_point_v<Input>,
                "treefold: a count must be an integer, as in 1'000'000'000");
  constexpr bool typed = !Viewable<Input> || TypedArray<Input>;
  static_assert(typed,
                "treefold: your own operator or function needs arrays whose type is known at compile time");
  static_assert(
      !hides_its_result<Function>,
      "treefold: a __device__ lambda must name its result, as in `[] __device__ (float x) -> float {...}`");
  if constexpr (typed && !hides_its_result<Function>) {
    using Inputs = InputsOf<Input>;
    constexpr bool callable = Inputs::template suit<Function>;
    static_assert(Inputs::can_be_copied, "treefold: the element type must be trivially copyable");
    static_assert(callable,
                  "treefold: the function must be const, and take an element, two for a zip, or an index");
    if constexpr (Inputs::can_be_copied && callable) {
      constexpr bool returns = !std::is_void_v<typename Inputs::template ResultOf<Function>>;
      static_assert(returns, "treefold: the function must return a value");
      return returns && can_run<AnyExecutor, Function>();
    }
  }
  return false;
}

// Devices disagree on a float that is out of an integer's range.
template <class From, class To>
inline constexpr bool loses_its_kind = false;
template <Element From, Element To>
inline constexpr bool loses_its_kind<From, To> = can_be_nan<Native<From>> &&
                                                 category(dtype_of<From>) > category(dtype_of<To>);

// For an operator that combines values of type R into results of type T.
template <class AnyExecutor, class R, class T, bool scans, class Operator>
constexpr bool results_fit(Tag<Operator> /*tag*/) {
  constexpr bool custom = Custom<Operator>;
  constexpr bool converts = std::is_convertible_v<R, T> && !loses_its_kind<R, T>;
  static_assert(custom,
                "treefold: with your own function, name the operator at compile time, as in treefold::sum");
  static_assert(converts,
                "treefold: the elements must convert to the result's type, and no float to an integer");
  if constexpr (custom && converts) return custom_operator_fits<AnyExecutor, T, Operator>();
  return false;
}

template <class AnyExecutor, class R, class T, bool scans, Op op>
constexpr bool results_fit(Tag<OpTag<op>> /*tag*/) {
  constexpr bool numbers = Element<R> && Element<T>;
  static_assert(numbers, "treefold: a built-in operator takes only numbers; pass your own for this type");
  constexpr bool takes_functions = !takes_two_passes(op) && op != Op::count;
  static_assert(scans || takes_functions, "treefold: var, std and count take an array, and no function");
  static_assert(!scans || has_scan(op), "treefold: this operator has no scan");
  if constexpr (numbers) {
    constexpr bool offered = gives(op, dtype_of<R>, dtype_of<T>);
    static_assert(
        offered, "treefold: this operator cannot give the result's type from the function's; it only widens");
    return offered && (scans ? has_scan(op) : takes_functions);
  }
  return false;
}

template <class T>
inline constexpr bool is_plain_number = std::is_arithmetic_v<T>;
template <Element T>
inline constexpr bool is_plain_number<T> = !is_complex<Native<T>>;

template <class T>
inline constexpr bool is_short_float = Element<T> && sizeof(T) == 2 && !std::is_integral_v<T>;

// OpenCL C converts only between real numbers, and has no arithmetic on 16-bit floats.
template <class R, class T, class Function, class Operator>
constexpr bool types_suit_opencl() {
  constexpr bool custom = Custom<Operator>;
  constexpr bool converts = !custom || std::is_same_v<R, T> || (is_plain_number<R> && is_plain_number<T>);
  constexpr bool halves =
      (custom && is_short_float<T>) || (!std::is_same_v<Function, Unchanged> && is_short_float<R>);
  constexpr bool small = sizeof(T) <= most_source_type_bytes;
  static_assert(converts,
                "treefold: on OpenCL the elements must have the result's type, unless both are real numbers");
  static_assert(!halves, "treefold: on OpenCL your own code may take a 16-bit float, but must give a float");
  static_assert(small, "treefold: on OpenCL an element may have 128 bytes");
  return converts && !halves && small;
}

// nvcc lets a template call a `__device__` function from the host, and the program then exits without a word.
// It does object if the template is instantiated at once, as these are by a public function's signature.
template <class AnyExecutor, class T, class Operator>
auto call_on_host(const Operator* op, const T* value) {
  if constexpr (HasIdentity<Operator, T>) static_cast<void>(op->identity());
  if constexpr (may_use_cpu<AnyExecutor> && !is_device_lambda<Operator> && std::is_class_v<Operator> &&
                std::is_invocable_v<const Operator&, const T&, const T&>)
    static_cast<void>((*op)(*value, *value));
}

template <class AnyExecutor, class T, class Operator>
using HostProbe = decltype(call_on_host<AnyExecutor, T, Operator>(nullptr, nullptr));

template <class AnyExecutor, class Input, class Function>
auto call_function_on_host() {
  if constexpr (may_use_cpu<AnyExecutor> && !is_device_lambda<Function> && !is_opencl_source<Function> &&
                (!Viewable<Input> || TypedArray<Input>)) {
    if constexpr (InputsOf<Input>::template suit<Function>)
      return Tag<typename InputsOf<Input>::template CalledOnHost<Function>>{};
  }
}

template <class AnyExecutor, class Input, class Function>
using FunctionHostProbe =
    decltype(call_function_on_host<AnyExecutor, std::remove_reference_t<Input>, Function>());

}  // namespace treefold::detail
