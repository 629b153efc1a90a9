// The one exception that the library throws.
#pragma once

#include <stdexcept>
#include <string>

namespace treefold {

enum class ErrorKind {
  axis,     // out of range or repeated
  shape,    // shapes or strides that do not fit the call
  type,     // an element type, or a pair of them, that the operator does not take
  value,    // any other bad argument
  overlap,  // an output that shares memory with the input or with itself
  device,   // an absent device, a view in the wrong memory, or a failed device call
  memory,   // an allocation failed
};

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace treefold
