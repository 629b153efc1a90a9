#include <gtest/gtest.h>

#include "ptx/syntax.hpp"

namespace treefold::check {
namespace {

Instruction only_instruction(std::string_view text) {
  return std::get<Instruction>(parse_body(text).statements.at(0));
}

TEST(Parser, ReadsEveryKindOfNumber) {
  const auto operands =
      only_instruction("op 0x1fU, 017, 0b101, -1, (1 << 4) | 3 * 2, 0f3F800000, -1.5e+1, WARP_SZ;").operands;
  std::vector<std::uint64_t> values;
  values.reserve(operands.size());
  for (const Operand& operand : operands) values.push_back(bits_as(operand, Type::f32));
  EXPECT_EQ(values, (std::vector<std::uint64_t>{31, 15, 5, UINT64_MAX, 22, 0x3f800000, 0xc1700000, 32}));
}

TEST(Parser, ReadsGuardsAddressesAndLists) {
  const Instruction instruction =
      only_instruction("@!%p1 ld.shared::cta.v2.u32 {%r1, _}, /* ; */ [cell+-8];");
  EXPECT_EQ(instruction.guard, "%p1");
  EXPECT_TRUE(instruction.guard_negated);
  EXPECT_EQ(instruction.mnemonic, "ld.shared::cta.v2.u32");
  EXPECT_EQ(instruction.operands.at(0).parts.size(), 2U);
  EXPECT_EQ(instruction.operands.at(1).name, "cell");
  EXPECT_EQ(static_cast<std::int64_t>(instruction.operands.at(1).value), -8);
}

TEST(Parser, FollowsInlinedCallsOutwards) {
  const Body body = parse_body(
      ".loc 1 10 3 .loc 2 20 5, function_name $L1, inlined_at 1 10 3 .loc 3 30 1, function_name $L2+4, "
      "inlined_at 2 20 5 ret;");
  std::vector<int> lines;
  for (int k = std::get<Instruction>(body.statements.at(0)).location; k >= 0;
       k = body.locations[static_cast<std::size_t>(k)].inlined_at)
    lines.push_back(body.locations[static_cast<std::size_t>(k)].line);
  EXPECT_EQ(lines, (std::vector{30, 20, 10}));
}

TEST(Parser, ReadsInitialValuesAndFileNames) {
  const ModuleSyntax module = parse_module(
      R"(.global .u16 a[3] = {1, 0x203}; .global .u8 p[2] = {0xFF(a), 0xFF00(generic(a)+2)}; .file 1 "d\303\251 \"}\\.cu")");
  EXPECT_EQ(module.variables.at("a").bytes, 6);
  EXPECT_EQ(module.variables.at("a").initial, (std::vector<std::uint8_t>{1, 0, 3, 2}));
  const Relocation& second = module.variables.at("p").relocations.at(1);
  EXPECT_EQ(std::tuple(second.offset, second.first_byte, second.addend), std::tuple(1, 1, 2U));
  EXPECT_EQ(module.files.at(1), "dé \"}\\.cu");
}

TEST(Parser, RefusesWhatIsMalformed) {
  for (const std::string& text :
       {std::string(".entry k() {"), std::string(".global .b8 a[1] = {1, 2};"),
        std::string(".global .b8 a[99999999999999999];"), std::string(".global .align 3 .b8 a;"),
        std::string(".address_size 32"), ".global .u32 a = " + std::string(100'000, '(')})
    EXPECT_THROW(parse_module(text), UnknownPtx) << text.substr(0, 40);
}

}  // namespace
}  // namespace treefold::check
