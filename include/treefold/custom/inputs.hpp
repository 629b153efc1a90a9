// What a user's function is applied to: an index range, an array, or two arrays side by side.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "treefold/core/access.hpp"
#include "treefold/core/custom.hpp"
#include "treefold/core/message.hpp"
#include "treefold/opencl.hpp"
#include "treefold/plan/call.hpp"

namespace treefold {

// Two arrays whose elements go to a function in pairs. They are broadcast against each other.
template <class A, class B>
struct Zip {
  View<A> first;
  View<B> second;
};

namespace detail {

template <class Array>
concept TypedArray = Viewable<Array> && requires { typename ElementOf<Array>; };

template <class T>
inline constexpr bool is_zip = false;
template <class A, class B>
inline constexpr bool is_zip<Zip<A, B>> = true;

template <class Input>
concept TransformInput =
    std::is_arithmetic_v<std::remove_cvref_t<Input>> || is_zip<std::remove_cvref_t<Input>> || Viewable<Input>;

// nvcc hides from the host what a `__device__` lambda takes, and unless it is written out, what it returns.
#ifdef __CUDACC_EXTENDED_LAMBDA__
template <class Function>
inline constexpr bool is_device_lambda = __nv_is_extended_device_lambda_closure_type(Function);
template <class Function>
inline constexpr bool hides_its_result =
    is_device_lambda<Function> && !__nv_is_extended_device_lambda_with_preserved_return_type(Function);
template <class Function>
inline constexpr bool is_extended_lambda =
    is_device_lambda<Function> || __nv_is_extended_host_device_lambda_closure_type(Function);
#else
template <class Function>
inline constexpr bool is_extended_lambda = false;
template <class Function>
inline constexpr bool is_device_lambda = false;
template <class Function>
inline constexpr bool hides_its_result = false;
#endif

// The host's stand-in for a `__device__` lambda cannot be called as const.
template <class Function>
using AsCalled = std::conditional_t<is_device_lambda<Function>, Function&, const Function&>;

template <class Code>
inline constexpr bool is_opencl_source = false;
template <class T>
inline constexpr bool is_opencl_source<OpenClOperator<T>> = true;
template <class R>
inline constexpr bool is_opencl_source<OpenClFunction<R>> = true;

// What a function is to the compiler. One in OpenCL C takes anything.
template <class Function>
struct Callable : Tag<AsCalled<Function>> {};
template <class R>
struct Callable<OpenClFunction<R>> {
  struct Type {
    template <class... Anything>
    R operator()(const Anything&... elements) const;
  };
};

// `First` and `Second` are sources, and `Elements` what a function gets from them.
template <class First, class Second, class... Elements>
struct Inputs {
  static constexpr bool can_be_copied = (can_be_held<Elements> && ...);
  template <class Function>
  static constexpr bool suit = !std::is_member_pointer_v<Function> &&
                               std::is_invocable_v<typename Callable<Function>::Type, const Elements&...>;
  template <class Function>
  using ResultOf =
      std::remove_cvref_t<std::invoke_result_t<typename Callable<Function>::Type, const Elements&...>>;
  template <class Side, class T, class Function>
  using Applied = CustomFunction<Side, T, Function, Elements...>;

  // For `HostProbe`.
  template <class Function>
  static auto call_on_host(const Function& function, const Elements*... elements) {
    static_cast<void>(function(*elements...));
  }
  template <class Function>
  using CalledOnHost =
      decltype(call_on_host(std::declval<const Function&>(), static_cast<const Elements*>(nullptr)...));

  Argument argument;
  std::optional<Argument> second_argument;
  First first;
  Second second;

  [[nodiscard]] const Argument* in2() const { return second_argument ? &*second_argument : nullptr; }

  template <class Function>
  [[nodiscard]] Mapped<Function, First, Second> mapped(const Function& function) const {
    return {function, first, second};
  }
};

template <class T>
auto held_elements(const View<T>& array) {
  using Item = Held<std::remove_cv_t<T>>;
  return Load<Item>{reinterpret_cast<const Item*>(detail::first_element(array))};
}

template <class Input>
auto inputs_of(std::string_view call, Input& input) {
  if constexpr (std::is_arithmetic_v<Input>) {
    if constexpr (std::is_unsigned_v<Input> && sizeof(Input) == 8) {
      if (input > INT64_MAX)
        fail(ErrorKind::value, call, ": the count is ", input, ", but must be from 0 to 2^63 - 1");
    }
    return Inputs<Indices, NoInput, std::int64_t>{
        index_range(call, static_cast<std::int64_t>(input)), {}, {}, {}};
  } else if constexpr (is_zip<std::remove_cv_t<Input>>) {
    const auto first = detail::held_elements(input.first);
    const auto second = detail::held_elements(input.second);
    return Inputs<std::remove_cv_t<decltype(first)>, std::remove_cv_t<decltype(second)>,
                  ElementOf<decltype(input.first)>, ElementOf<decltype(input.second)>>{
        detail::argument_of(call, "the first input", input.first),
        detail::argument_of(call, "the second input", input.second), first, second};
  } else {
    const auto array = treefold::view(input);
    return Inputs<decltype(detail::held_elements(array)), NoInput, ElementOf<Input>>{
        detail::argument_of(call, "in", array), {}, detail::held_elements(array), {}};
  }
}

template <class Input>
using InputsOf = decltype(detail::inputs_of({}, std::declval<Input&>()));

}  // namespace detail

template <detail::TypedArray A, detail::TypedArray B>
auto zip(A&& first, B&& second) {
  static_assert(
      (std::is_lvalue_reference_v<A> || !detail::DenseRange<A> || std::ranges::borrowed_range<A>) &&
          (std::is_lvalue_reference_v<B> || !detail::DenseRange<B> || std::ranges::borrowed_range<B>),
      "treefold: a zip only views its arrays, so neither may be a temporary vector");
  const auto a = treefold::view(first);
  const auto b = treefold::view(second);
  return Zip<std::remove_pointer_t<decltype(a.handle)>, std::remove_pointer_t<decltype(b.handle)>>{a, b};
}

}  // namespace treefold
