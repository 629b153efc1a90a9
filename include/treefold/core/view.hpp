// Views: where an array's elements lie. A view owns nothing.
#pragma once

#include <concepts>
#include <cstdint>
#include <ranges>
#include <type_traits>

#include "treefold/core/dims.hpp"
#include "treefold/core/dtype.hpp"

namespace treefold {

enum class Space : std::uint8_t {
  unspecified,  // a bare pointer: taken to be wherever the executor works
  host,
  cuda,
  opencl,
};

// An array whose element type is known at run time. The element at index (i, j, ...) lies
// `i * strides[0] + j * strides[1] + ...` elements past `handle + byte_offset`.
template <class Void>
struct BasicAnyView {
  Space space = Space::unspecified;
  Void* handle = nullptr;
  std::int64_t byte_offset = 0;
  DType dtype = DType::float32;
  Dims shape;
  Dims strides;  // in elements; negative and, on input, zero are fine

  template <std::same_as<const void> Const>
    requires(!std::is_const_v<Void>)
  operator BasicAnyView<Const>() const {
    return {space, handle, byte_offset, dtype, shape, strides};
  }
};

using AnyView = BasicAnyView<void>;
using AnyConstView = BasicAnyView<const void>;

// The same with the type known at compile time.
template <class T>
struct View {
  using value_type = std::remove_cv_t<T>;

  Space space = Space::unspecified;
  T* handle = nullptr;
  std::int64_t byte_offset = 0;
  Dims shape;
  Dims strides;

  template <class Void>
    requires Element<T> && std::convertible_to<T*, Void*>
  operator BasicAnyView<Void>() const {
    return {space, handle, byte_offset, dtype_of<T>, shape, strides};
  }
};

template <class T>
View<T> view(T* data, const Dims& shape, const Dims& strides) {
  return {Space::unspecified, data, 0, shape, strides};
}

// Dense and row-major.
template <class Pointer>
  requires std::is_pointer_v<Pointer>  // by reference, so that an array does not decay and lose its size
auto view(const Pointer& data, const Dims& shape) {
  return treefold::view(data, shape, row_major_strides(shape));
}

inline AnyView view(void* data, DType type, const Dims& shape, const Dims& strides) {
  return {Space::unspecified, data, 0, type, shape, strides};
}
inline AnyView view(void* data, DType type, const Dims& shape) {
  return treefold::view(data, type, shape, row_major_strides(shape));
}
inline AnyConstView view(const void* data, DType type, const Dims& shape, const Dims& strides) {
  return {Space::unspecified, data, 0, type, shape, strides};
}
inline AnyConstView view(const void* data, DType type, const Dims& shape) {
  return treefold::view(data, type, shape, row_major_strides(shape));
}

namespace detail {

template <class T>
concept DenseRange = std::ranges::contiguous_range<T> && std::ranges::sized_range<T>;

template <class T>
concept MdspanLike = requires(const T& array) {
  { array.rank() } -> std::integral;
  { array.extent(0) } -> std::integral;
  requires std::is_pointer_v<std::remove_cvref_t<decltype(array.data_handle())>>;
};

void check_shape_holds(const Dims& shape, std::int64_t elements);

}  // namespace detail

// A vector, array or span, as one dimension. Not a temporary that owns its elements: the view would dangle.
template <detail::DenseRange Range>
  requires std::ranges::borrowed_range<Range>
auto view(Range&& range) {
  return treefold::view(std::ranges::data(range), {std::ranges::size(range)});
}

// The same, reshaped row-major. Throws unless the shape has exactly the range's size.
template <detail::DenseRange Range>
  requires std::ranges::borrowed_range<Range>
auto view(Range&& range, const Dims& shape) {
  detail::check_shape_holds(shape, static_cast<std::int64_t>(std::ranges::size(range)));
  return treefold::view(std::ranges::data(range), shape);
}

// std::mdspan, cuda::std::mdspan, Kokkos's, or anything with their members.
template <detail::MdspanLike Array>
auto view(const Array& array) {
  Dims shape;
  Dims strides;
  // At rank 0, merely naming `stride` is an error.
  if constexpr (!requires { requires Array::rank() == 0; }) {
    for (decltype(array.rank()) axis = 0; axis != array.rank(); ++axis) {
      shape.push_back(static_cast<std::int64_t>(array.extent(axis)));
      strides.push_back(static_cast<std::int64_t>(array.stride(axis)));
    }
  }
  return treefold::view(array.data_handle(), shape, strides);
}

template <class T>
const View<T>& view(const View<T>& already) {
  return already;  // NOLINT(bugprone-return-const-ref-from-parameter)
}
template <class Void>
const BasicAnyView<Void>& view(const BasicAnyView<Void>& already) {
  return already;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

namespace detail {

// Anything that has a `view()` member, such as a Buffer.
template <class T>
concept HasView = requires(T& owner) { owner.view().byte_offset; };

}  // namespace detail

template <detail::HasView Owner>
auto view(Owner& owner) {
  return owner.view();
}

// What calls accept as an array.
template <class T>
concept Viewable = requires(T& array) { treefold::view(array); };

namespace detail {

// The element type of an array whose type is known at compile time.
template <class Array>
using ElementOf = typename std::remove_cvref_t<decltype(treefold::view(std::declval<Array&>()))>::value_type;

}  // namespace detail

}  // namespace treefold
