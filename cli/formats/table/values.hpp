// Gathers a table's numbers, and finds the type that holds them all. They are kept as 64-bit integers until
// one needs a float, and as doubles from then on.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "formats/numbers.hpp"
#include "formats/table/sample.hpp"
#include "formats/table/words.hpp"
#include "treefold/buffer.hpp"

namespace treefold::cli {

class Values {
 public:
  explicit Values(const TableUse& use);

  // Takes numbers that raise no question, between `open` and `close`. Any that it refuses must go to `add`.
  struct Intake {
    std::uint64_t* next = nullptr;
    std::uint64_t* end = nullptr;
    std::int64_t lowest = 1;
    std::int64_t highest = 0;
    bool as_doubles = false;
    bool takes_reals = false;
    std::optional<DType> narrow = std::nullopt;

    bool add(std::int64_t integer) {
      if (integer < lowest || integer > highest || next == end) return false;
      *next++ = as_doubles ? std::bit_cast<std::uint64_t>(static_cast<double>(integer)) : integer;
      return true;
    }
    bool add(double real) {
      if (!takes_reals || next == end || (narrow && is_tie(real, *narrow))) return false;
      *next++ = std::bit_cast<std::uint64_t>(real);
      return true;
    }
  };

  [[nodiscard]] Intake open();
  void close(const Intake& intake) { words_.fill_to(intake.next); }

  // Takes anything but text. Throws if this or an earlier integer would change, or the type cannot hold it.
  void add(const Spelling& cell, const Spot& spot);

  [[nodiscard]] std::size_t size() const { return words_.size(); }

  // `places` has the column of each number of a row, or is empty if they are in order.
  AnyBuffer finish(const Dims& shape, std::span<const std::size_t> places, Warnings& warnings);

 private:
  [[nodiscard]] double read_real(std::string_view text) const;

  void add_missing(const Spot& spot);
  void add_as_integer_type(const Spelling& cell, const Spot& spot, DType type);
  void add_integer(const std::string& digits, const Spot& spot);
  void add_real(double real, const Spot& spot);
  void add_complex(std::string_view text, const Spot& spot);
  void turn_to_doubles(const Spot& cause);
  void check_not_mixed(const Spelling& cell, const Spot& spot);
  [[nodiscard]] DType type() const;

  TableUse use_;
  std::optional<DType> narrow_;  // the real type that the doubles will be rounded to
  Words words_;
  std::optional<Words> imaginary_;  // up to the last complex number

  bool as_doubles_;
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
