// Turns C's arguments into the library's. It checks only what must hold before they can be read.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "treefold.h"
#include "treefold/core/message.hpp"
#include "treefold/core/scalar_or_array.hpp"
#include "treefold/executor.hpp"
#include "treefold/options.hpp"

struct treefold_executor {  // NOLINT(readability-identifier-naming): C's name
  treefold::Executor executor;
};

namespace treefold::detail::c {

// Each `name` is that of the argument, for messages.
class Arguments {
 public:
  explicit Arguments(std::string_view call) : call_(call) {}

  template <class... Parts>
  [[noreturn]] void refuse(ErrorKind kind, const Parts&... parts) const {
    fail(kind, call_, ": ", parts...);
  }

  template <class T>
  T* not_null(std::string_view name, T* pointer) const {
    if (pointer == nullptr) refuse(ErrorKind::value, name, " is null");
    return pointer;
  }

  [[nodiscard]] const Executor& executor(const treefold_executor* given) const {
    return not_null("executor", given)->executor;
  }
  [[nodiscard]] Op op(treefold_op given) const;
  [[nodiscard]] DType dtype(std::string_view name, treefold_dtype given) const;
  [[nodiscard]] AnyView array(std::string_view name, const treefold_array* given) const;
  [[nodiscard]] ScalarOrArray number_or_array(std::string_view name, const treefold_array* given) const;
  // Nothing for a null pointer.
  [[nodiscard]] std::optional<Scalar> number(std::string_view name, const treefold_array* given) const;

  // The defaults for a null pointer. Refuses any option that is set but not among those `taken`.
  const treefold_options& options(const treefold_options* given,
                                  std::initializer_list<std::string_view> taken) const;
  [[nodiscard]] AxisSet axes(const treefold_options& given) const;
  [[nodiscard]] std::optional<std::int64_t> axis(const treefold_options& given) const;

 private:
  std::string_view call_;
};

}  // namespace treefold::detail::c
