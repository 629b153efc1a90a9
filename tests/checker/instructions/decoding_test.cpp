// What find_computation refuses, and that no text can harm it.
#include <gtest/gtest.h>

#include <climits>
#include <random>
#include <set>
#include <sstream>

#include "samples.hpp"

namespace treefold::check::test {
namespace {

constexpr const char* invalid_forms = R"(
{,.,..}{add,ld.global.u32,frob.u32,.u32,add.u32.} b32 = b32 b32
add.{u8,b32,pred,b128,tf32,e4m3x2,rn.s32,sat.u32,ftz.f64,sat.f64,rz.f16,ftz.bf16,relu.f16,rn.rz.f32} A = A A
add.{cc.u16,cc.f32,s32.s32,f64.f16,f32.f32,sat.f32x2,f32x2.f32} A = A A
{sub.u16x2,mul.s32,mul.lo.hi.s32,mul.wide.s64,mul.lo.cc.u32,rem.f32,div.f32,div.approx.f64} A = A A
{fma.f32,mad.f64,fma.rn.s32,mad.lo.sat.s32,mad.cc.u32,mad.rn.f16,fma.rn.sat.relu.f16} A = A A A
{min.NaN.f64,min.abs.f32,min.xorsign.f32,max.relu.u32,shl.u32,and.f32,bmsk.b32} A = A A
{min.f64,min.s32,shf.l.b32,shf.wrap.b32,prmt.b64,dp2a.u32.u32,selp.pred} A = A A A
{abs.u32,sqrt.f32,sin.f32,sin.approx.f64,rcp.approx.f64,tanh.approx.ftz.f32,ex2.approx.bf16,popc.b16} A = A
setp.{s32,lt.b32,lo.s32,ltu.u32,lo.f32,lt.gt.s32,lt.ftz.f64,lt.and.s32,lt.f16x2,eq.u8,eq.pred} pred = A A
set.eq.{u32,u64.u32,f64.f64,f16x2.f32} A = A A
cvt.{u32,b32.b16,f32.s32,s32.f32,rn.s32.f32,f32.f64,rn.s32.s16,rni.f32.f64,ftz.f64.f16,u32.u32.u32} A = A
cvt.{rm.tf32.f32,rn.e4m3x2.f16x2,rn.f16x2.f32,rn.f32.e4m3x2,rn.tf32.f64} A = A
mov.{b128,b8,f16x2} A = A
mov.{u64 A = b32 b32,b64 A = b32 b32 b32,b64 b32 b32 = b32 b32,b16 A = b8 b8 b8 b8}
)";

TEST(Decoding, RefusesInvalidForms) {
  for (const Form& form : expand_forms(invalid_forms)) EXPECT_FALSE(form.find()) << form.name;
}

TEST(Decoding, RefusesAnUnknownModifierOrAnotherType) {
  for (Form form : all_forms()) {
    const std::string mnemonic = form.mnemonic;
    for (const char* extra : {".frob", ".", ".u64"}) {
      form.mnemonic = mnemonic + extra;
      EXPECT_FALSE(form.find()) << form.mnemonic;
    }
  }
}

TEST(Decoding, RefusesImpossibleCounts) {
  for (const Form& form : all_forms()) {
    for (const int impossible : {INT_MIN, -1, 0, most_operands + 1, INT_MAX}) {
      for (int other = 1; other <= most_operands; ++other) {
        EXPECT_FALSE(find_computation(Mnemonic(form.mnemonic), impossible, other)) << form.name;
        EXPECT_FALSE(find_computation(Mnemonic(form.mnemonic), other, impossible)) << form.name;
      }
    }
  }
}

std::vector<std::string> words_of(const std::string& mnemonic) {
  std::vector<std::string> words;
  std::istringstream text(mnemonic);
  for (std::string word; std::getline(text, word, '.');) words.push_back(word);
  return words;
}

// It is for the sanitizers: whatever is accepted must run on any bits, and touch only its own rows.
TEST(Decoding, WhateverIsAcceptedRuns) {
  std::set<std::string> distinct{"b128", "f32x2", ""};
  for (const Form& form : all_forms()) {
    for (const std::string& word : words_of(form.mnemonic)) distinct.insert(word);
  }
  const std::vector<std::string> vocabulary(distinct.begin(), distinct.end());
  std::mt19937_64 random;
  int accepted = 0;
  for (int trial = 0; trial < 100'000; ++trial) {
    const Form& form = all_forms()[random() % all_forms().size()];
    std::vector<std::string> words = words_of(form.mnemonic);
    const auto position = words.begin() + static_cast<int>(random() % words.size());
    *position = (random() % 4 == 0 ? *position + '.' : "") + vocabulary[random() % vocabulary.size()];
    Form mutant = form;
    mutant.mnemonic = words[0];
    for (std::size_t index = 1; index < words.size(); ++index) mutant.mnemonic += '.' + words[index];
    const std::optional<Computation> computation = mutant.find();
    if (!computation) continue;

    ++accepted;
    std::array<Row, most_operands> storage{};
    Rows rows{};
    for (int index = 0; index < computation->outputs; ++index) rows.out.at(index) = &storage[index];
    for (int index = 0; index < computation->inputs; ++index) {
      ASSERT_NE(computation->input_types.at(index), Type::none) << mutant.mnemonic;
      for (std::uint64_t& value : storage[index])
        value = (random() >> trial % 64) ^ (trial % 3 == 0 ? ~0ULL : 0);
      rows.in[index] = &storage[index];
    }
    computation->run(rows, all_lanes, computation->options);
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace treefold::check::test
