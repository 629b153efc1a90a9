// The names of types, operators and devices, and the types that C++ types and results map to.
#include <gtest/gtest.h>

#include "support/types.hpp"
#include "treefold/executor.hpp"
#include "treefold/op_names.hpp"

namespace treefold::test {
namespace {

static_assert(dtype_of<const unsigned char> == uint8 && dtype_of<long long> == int64);
static_assert(dtype_of<BFloat16> == bfloat16 && dtype_of<std::complex<double>> == complex128);
static_assert(!Element<long double> && !Element<float*>);

TEST(Names, EachTypeHasALongNameAShortNameAndASize) {
  struct Entry {
    DType type;
    std::string_view long_name;
    std::string_view short_name;
    std::size_t bytes;
  };
  const std::array<Entry, every_type.size()> entries = {{
      {boolean, "bool", "bool", 1},
      {int8, "int8", "i8", 1},
      {int16, "int16", "i16", 2},
      {int32, "int32", "i32", 4},
      {int64, "int64", "i64", 8},
      {uint8, "uint8", "u8", 1},
      {uint16, "uint16", "u16", 2},
      {uint32, "uint32", "u32", 4},
      {uint64, "uint64", "u64", 8},
      {float16, "float16", "f16", 2},
      {bfloat16, "bfloat16", "bf16", 2},
      {float32, "float32", "f32", 4},
      {float64, "float64", "f64", 8},
      {complex64, "complex64", "c64", 8},
      {complex128, "complex128", "c128", 16},
  }};
  for (const Entry& entry : entries) {
    EXPECT_EQ(name(entry.type), entry.long_name);
    EXPECT_EQ(parse_dtype(entry.long_name), entry.type);
    EXPECT_EQ(parse_dtype(entry.short_name), entry.type);
    EXPECT_EQ(size_of(entry.type), entry.bytes) << entry.long_name;
  }
}

TEST(Names, EachOperatorReadsBack) {
  std::string names;
  for (const Op op : every_op) {
    names += std::string(name(op)) + ' ';
    EXPECT_EQ(parse_op(name(op)), op);
  }
  EXPECT_EQ(names, "sum prod min max any all argmin argmax mean var std norm logsumexp count ");
}

TEST(Names, OperatorsAreListedAsInASentence) {
  EXPECT_EQ(detail::op_names(detail::has_scan), "sum, prod, min, max, any, all or logsumexp");
  EXPECT_EQ(detail::op_names([](Op op) { return op == Op::norm; }), "norm");
  EXPECT_TRUE(detail::op_names().ends_with("norm, logsumexp or count"));
}

TEST(Names, UnknownNamesAreNotGuessed) {
  for (const std::string_view text : {"", "float", "F32", "f32 ", "su", "summ"}) {
    EXPECT_FALSE(parse_dtype(text)) << text;
    EXPECT_FALSE(parse_op(text)) << text;
  }
}

TEST(Names, ResultTypesAreNumPys) {
  for (const DType type : every_type) {
    const DType integer = is_unsigned(type) ? uint64 : int64;
    for (const Op op : {Op::sum, Op::prod})
      EXPECT_EQ(result_dtype(op, type), is_inexact(type) ? type : integer);
    for (const Op op : {Op::min, Op::max}) EXPECT_EQ(result_dtype(op, type), type);
    for (const Op op : {Op::any, Op::all}) EXPECT_EQ(result_dtype(op, type), boolean);
    for (const Op op : {Op::argmin, Op::argmax}) EXPECT_EQ(result_dtype(op, type), int64);
    for (const Op op : {Op::mean, Op::logsumexp})
      EXPECT_EQ(result_dtype(op, type), is_inexact(type) ? type : float64);
    for (const Op op : {Op::var, Op::std, Op::norm})
      EXPECT_EQ(result_dtype(op, type), is_inexact(type) ? part_of(type) : float64);
  }
}

TEST(Names, EachAvailableDeviceOpensByItsListedName) {
  const std::vector<Device> found = devices();
  ASSERT_GE(found.size(), 2U);
  EXPECT_EQ(found[0].name, "cpu");
  EXPECT_TRUE(found[0].available);
  for (const Device& device : found) {
    EXPECT_FALSE(device.description.empty()) << device.name;
    if (!device.available) continue;
    EXPECT_EQ(on_device(device.name).name(), device.name);
  }
  EXPECT_EQ(on_device("auto").name(), found[1].available ? found[1].name : "cpu");
}

}  // namespace
}  // namespace treefold::test
