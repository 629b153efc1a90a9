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
    std::integral<std::remove_cvref_t<Input>> || is_zip<std::remove_cvref_t<Input>> || Viewable<Input>;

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

// `First` and `Second` are sources, and `Elements` what a function gets from them.
template <class First, class Second, class... Elements>
struct Inputs {
  static constexpr bool can_be_copied = (can_be_held<Elements> && ...);
  template <class Function>
  static constexpr bool suit = std::is_invocable_v<AsCalled<Function>, const Elements&...>;
  template <class Function>
  using ResultOf = std::remove_cvref_t<std::invoke_result_t<AsCalled<Function>, const Elements&...>>;
  template <class Side, class T, class Function>
  using Applied = CustomFunction<Side, T, Function, Elements...>;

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
  return Load<Item>{reinterpret_cast<const Item*>(first_element(array))};
}

template <class Input>
auto inputs_of(std::string_view call, Input& input) {
  if constexpr (std::is_integral_v<Input>) {
    return Inputs<Indices, NoInput, std::int64_t>{
        index_range(call, static_cast<std::int64_t>(input)), {}, {}, {}};
  } else if constexpr (is_zip<std::remove_cv_t<Input>>) {
    const auto first = held_elements(input.first);
    const auto second = held_elements(input.second);
    return Inputs<std::remove_cv_t<decltype(first)>, std::remove_cv_t<decltype(second)>,
                  ElementOf<decltype(input.first)>, ElementOf<decltype(input.second)>>{
        argument_of(call, "the first input", input.first),
        argument_of(call, "the second input", input.second), first, second};
  } else {
    const auto array = treefold::view(input);
    return Inputs<decltype(held_elements(array)), NoInput, ElementOf<Input>>{
        argument_of(call, "in", array), {}, held_elements(array), {}};
  }
}

template <class Input>
using InputsOf = decltype(inputs_of({}, std::declval<Input&>()));

}  // namespace detail

template <detail::TypedArray A, detail::TypedArray B>
auto zip(A&& first, B&& second) {
  // Deduced by hand, since a view may be of const elements.
  const auto a = treefold::view(std::forward<A>(first));
  const auto b = treefold::view(std::forward<B>(second));
  return Zip<std::remove_pointer_t<decltype(a.handle)>, std::remove_pointer_t<decltype(b.handle)>>{a, b};
}

}  // namespace treefold
