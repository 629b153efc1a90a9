// Writes a result in the format that its target asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "formats/target.hpp"
#include "io/output.hpp"

namespace treefold::cli {

class Destination {
 public:
  // It is made before the work, so that a path that cannot be written costs no wait.
  explicit Destination(const Target& target);

  // `columns` name the last axis, if the input's names still fit it.
  void save(const AnyBuffer& on_host, const ColumnNames& columns = {}) const;

  // Whether pieces may come in any order.
  [[nodiscard]] bool can_seek() const { return !text_ && output_.is_file(); }
  // Text in a pipe counts, since that mostly ends in a pager or a filter.
  [[nodiscard]] bool may_reach_terminal() const;
  [[nodiscard]] std::filesystem::path temporary_path() const { return output_.temporary_path(); }

 private:
  friend class Delivery;
  std::optional<TextStyle> text_;
  Output output_;
};

// One result on its way out, piece by piece. A file appears only on `commit`.
class Delivery {
 public:
  Delivery(const Destination& destination, DType type, const Dims& shape, const ColumnNames& columns = {});
  // Helps with the .npy file that another process is delivering to `path`.
  Delivery(const std::string& path, const std::filesystem::path& temporary_path, DType type,
           const Dims& shape);

  // Takes elements in row-major order, from number `first` on.
  void put(std::int64_t first, std::string_view elements) const;
  void commit();

 private:
  DType type_;
  std::optional<TextArray> text_;
  std::string preamble_;
  bool can_seek_ = true;
  bool is_helper_ = false;
  OpenOutput output_;
};

}  // namespace treefold::cli
