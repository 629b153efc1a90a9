#include "formats/npy_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "status.hpp"

namespace treefold::cli {
namespace {

struct TypeCode {
  std::string_view code;
  DType type;
};

// V2 is "any two bytes". NumPy saves the bfloat16 of JAX and ml_dtypes so.
constexpr auto type_codes = std::to_array<TypeCode>({
    {"b1", DType::boolean},
    {"?", DType::boolean},
    {"i1", DType::int8},
    {"i2", DType::int16},
    {"i4", DType::int32},
    {"i8", DType::int64},
    {"u1", DType::uint8},
    {"u2", DType::uint16},
    {"u4", DType::uint32},
    {"u8", DType::uint64},
    {"f2", DType::float16},
    {"V2", DType::bfloat16},
    {"f4", DType::float32},
    {"f8", DType::float64},
    {"c8", DType::complex64},
    {"c16", DType::complex128},
});

std::string_view why_not_numbers(std::string_view code) {
  if (code == "f12" || code == "f16" || code == "c24" || code == "c32") {
    return "long doubles; save it as float64 or complex128";
  }
  switch (code.empty() ? ' ' : code.front()) {
    case 'O': return "pickled Python objects; save it with a numeric dtype";
    case 'S':
    case 'U': return "strings, not numbers";
    case 'M': return "datetimes; save it as .view('int64')";
    case 'm': return "timedeltas; save it as .view('int64')";
    case 'V': return "raw bytes, not numbers";
    default: return "an unknown type";
  }
}

DType type_of(std::string_view descr, TwoByteItems two_byte_items) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* found = std::ranges::find(type_codes, code, &TypeCode::code);
  if (found == type_codes.end()) fail("type '{}' holds {}", printable(descr), why_not_numbers(code));
  if (two_byte_items != TwoByteItems::as_named && (code == "V2" || code == "u2" || code == "i2"))
    return DType::bfloat16;
  if (two_byte_items == TwoByteItems::bfloat16) {
    fail("--bf16 takes raw 2-byte items, uint16 or int16, but the file holds {}", name(found->type));
  }
  if (code == "V2") fail("type '{}' holds raw 2-byte items; if they are bfloat16, pass --bf16", descr);
  return found->type;
}

// Reads the few Python literals that a header may hold.
class Literals {
 public:
  explicit Literals(std::string_view text) : rest_(text) {}

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) expected(formatted("'{}'", token));
  }

  void expect_end() {
    skip_spaces();
    if (!rest_.empty()) expected("nothing more");
  }

  // Calls `item` for each of the items up to `closer`. A comma may follow the last.
  template <class Item>
  void items(std::string_view closer, const Item& item) {
    while (!accept(closer)) {
      item();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string_view string() {
    accept("u");  // Python 2's unicode
    const std::size_t end = rest_.find_first_of("'\"") == 0 ? rest_.find(rest_.front(), 1) : rest_.npos;
    if (end == rest_.npos) expected("a string");
    const std::string_view contents = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return contents;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) expected("True or False");
    return false;
  }

  Dims tuple() {
    Dims numbers;
    expect("(");
    items(")", [&] { numbers.push_back(integer()); });
    return numbers;
  }

 private:
  std::int64_t integer() {
    skip_spaces();
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::result_out_of_range) fail("the shape has an extent past the limit of 2^63 - 1");
    if (error != std::errc{}) expected("a whole number");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // Python 2's long
    return value;
  }

  void skip_spaces() {
    constexpr std::string_view spaces(" \t\r\n\0", 5);
    rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size()));
  }

  [[noreturn]] void expected(std::string_view what) const {
    fail("the .npy header is malformed: expected {} at \"{}\"", what, printable(rest_));
  }

  std::string_view rest_;
};

template <class T>
T required(const std::optional<T>& value, std::string_view key) {
  if (!value) fail("the .npy header has no '{}'", key);
  return *value;
}

}  // namespace

NpyHeader parse_npy_header(std::string_view text, TwoByteItems two_byte_items) {
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<Dims> shape;
  Literals literals(text);
  literals.expect("{");
  literals.items("}", [&] {
    const std::string_view key = literals.string();
    literals.expect(":");
    if (key == "descr" && !descr) {
      if (literals.accept("["))
        fail("the array holds records; save one numeric field as an array of its own");
      descr = literals.string();
    } else if (key == "fortran_order" && !fortran_order) {
      fortran_order = literals.boolean();
    } else if (key == "shape" && !shape) {
      shape = literals.tuple();
    } else {
      fail("the .npy header has an unknown or repeated key, '{}'", printable(key));
    }
  });
  literals.expect_end();

  const std::string_view type = required(descr, "descr");
  NpyHeader header = {
      .type = type_of(type, two_byte_items),
      .layout = required(fortran_order, "fortran_order") ? Layout::column_major : Layout::row_major,
      .shape = required(shape, "shape")};
  if (type.starts_with('<')) header.byte_order = std::endian::little;
  if (type.starts_with('>')) header.byte_order = std::endian::big;
  return header;
}

std::string format_npy_header(DType type, const Dims& shape) {
  constexpr char native = std::endian::native == std::endian::little ? '<' : '>';
  return formatted("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                   size_of(type) == 1 ? '|' : native,
                   std::ranges::find(type_codes, type, &TypeCode::type)->code, to_string(shape));
}

}  // namespace treefold::cli
