// Gathers a table's numbers, and finds the type that holds them all. They are kept as 64-bit integers until
// one needs a float, and as doubles from then on.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/table/sample.hpp"
#include "formats/table/words.hpp"
#include "treefold/buffer.hpp"

namespace treefold::cli {

class Values {
 public:
  explicit Values(const TableUse& use);

  // Each adds a number that raises no question. If it returns false, the cell must go to `add`.
  bool add_plain(std::int64_t integer) {
    if (integer < lowest_plain_ || integer > highest_plain_) return false;
    words_.push(as_doubles_ ? std::bit_cast<std::uint64_t>(static_cast<double>(integer)) : integer);
    return true;
  }
  bool add_plain(double real) {
    if (!takes_plain_reals_ || (is_narrow_ && could_be_tie(real) && is_tie(real))) return false;
    words_.push(std::bit_cast<std::uint64_t>(real));
    return true;
  }

  // Takes anything but text. Throws if this or an earlier integer would change, or the type cannot hold it.
  void add(const Spelling& cell, const Spot& spot);

  // `places` has the column of each number of a row, or is empty if they are in order.
  AnyBuffer finish(const Dims& shape, std::span<const std::size_t> places, Warnings& warnings);

 private:
  // Halfway between two floats of 32 bits or fewer, a double's last 28 bits are zero.
  static bool could_be_tie(double real) { return std::bit_cast<std::uint64_t>(real) << 36 == 0; }
  [[nodiscard]] bool is_tie(double real) const;
  [[nodiscard]] double read_real(std::string_view text) const;

  void add_missing(const Spot& spot);
  void add_as_integer_type(const Spelling& cell, const Spot& spot, DType type);
  void add_integer(const std::string& digits, const Spot& spot);
  void add_real(double real, const Spot& spot);
  void add_complex(std::string_view text, const Spot& spot);
  void turn_to_doubles(const Spot& cause);
  void check_not_mixed(const Spelling& cell, const Spot& spot);
  void update_plain_range();
  [[nodiscard]] DType type() const;

  TableUse use_;
  bool is_narrow_;  // whether the doubles will be rounded again
  Words words_;
  std::optional<Words> imaginary_;  // up to the last complex number

  bool as_doubles_;
  bool takes_plain_reals_ = false;
  std::int64_t lowest_plain_ = 1;
  std::int64_t highest_plain_ = 0;
  bool has_negative_ = false;
  bool has_unsigned_ = false;  // past int64
  bool has_real_ = false;
  std::int64_t missing_ = 0;

  // The first cell of each kind, described.
  std::string first_missing_;
  std::string first_boolean_;
  std::string first_number_;
  std::string first_inexact_;  // an integer that no double equals
  std::string first_double_;   // what made the table one of floats
};

}  // namespace treefold::cli
