// What a program is made of. It is short, so that it can be the program's key in the cache.
#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "opencl/facts.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail::opencl {

class Recipe {
 public:
  template <class... Parts>
  void line(const Parts&... parts) {
    (append(lines_, parts), ...);
    lines_ += '\n';
  }
  template <class... Parts>
  void define(std::string_view name, const Parts&... value) {
    line("#define ", name, " ", value...);
  }
  // For numbers.cl.
  void work_in(DType working);
  void include(std::string_view file) { files_ += join("#include \"", file, "\"\n"); }
  // It comes before all of the library's code, so that none of that can change its meaning.
  void add_users_source(std::string_view name, std::string_view source);

  // With every file in its place.
  [[nodiscard]] std::string source_for(const DeviceFacts& device) const;

  friend auto operator<=>(const Recipe&, const Recipe&) = default;

 private:
  std::string lines_;
  std::string files_;
  std::string users_;
};

std::string_view embedded(std::string_view name);

}  // namespace treefold::detail::opencl
