// Writes a result in the format that its target asks for.
#pragma once

#include <optional>

#include "formats/target.hpp"
#include "io/output.hpp"

namespace treefold::cli {

class Destination {
 public:
  // It is made before the work, so that a path that cannot be written costs no wait.
  explicit Destination(const Target& target);

  // `columns` name the last axis, if the input's names still fit it.
  void save(const AnyBuffer& on_host, const ColumnNames& columns = {}) const;

 private:
  std::optional<TextStyle> text_;
  Output output_;
};

}  // namespace treefold::cli
