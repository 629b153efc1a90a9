#include "support/types.hpp"

#include <string_view>

namespace treefold::test {
namespace {

// A row for each input type and a column for each result type, both in the order of `every_type`.
constexpr std::array<std::string_view, every_type.size()> widenings = {
    "xxxxxxxxxxxxxxx",  // bool
    ".xxxx....xxxxxx",  // int8
    "..xxx....xxxxxx",  // int16
    "...xx....xxxxxx",  // int32
    "....x....xxxxxx",  // int64
    "..xxxxxxxxxxxxx",  // uint8
    "...xx.xxxxxxxxx",  // uint16
    "....x..xxxxxxxx",  // uint32
    "........xxxxxxx",  // uint64
    ".........x.xxxx",  // float16
    "..........xxxxx",  // bfloat16
    "...........xxxx",  // float32
    "............x.x",  // float64
    ".............xx",  // complex64
    "..............x",  // complex128
};

}  // namespace

bool accepts(Op op, DType in, DType out) {
  if (is_statistic(op) && !is_inexact(out)) return false;
  if (is_spread(op) || op == Op::norm) return is_real(out) && accepts(Op::sum, part_of(in), out);
  if ((needs_order(op) || op == Op::logsumexp) && (is_complex(in) || is_complex(out))) return false;
  if (is_logical(op)) return out == boolean;
  if (is_arg(op) || op == Op::count) return out == int64;
  return widenings.at(static_cast<std::size_t>(in)).at(static_cast<std::size_t>(out)) == 'x';
}

}  // namespace treefold::test
