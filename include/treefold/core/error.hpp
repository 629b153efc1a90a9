// The one family of exceptions that the library throws.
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

// A device cannot compute a call with the bits of every other. Nothing has been written.
class Refusal : public Error {
 public:
  explicit Refusal(const std::string& message) : Error(ErrorKind::device, message) {}
};

}  // namespace treefold
