// The rules that whole programs reach only by luck of the compiler.
#include <gtest/gtest.h>

#include "rig.hpp"

namespace treefold::check::test {
namespace {

std::string kinds_of(const std::string& body, const Trial& trial = {}) {
  const Outcome outcome = run_body(body, trial);
  return outcome.findings.empty() ? outcome.stop : outcome.kinds();
}

const std::string result = "st.u32 [%mine], %r1;";

TEST(Machine, AnUnknownInstructionStopsTheRunOnlyIfItIsReached) {
  const std::string body =
      "setp.eq.u32 %p0, %t, 40; @%p0 tex.1d.v4.s32.s32 {%r1, %r2, %r3, %r4}, [%rd1, {%r5}];";
  EXPECT_EQ(kinds_of(body), "");
  EXPECT_NE(run_body(body, {.threads = 64}).stop.find("tex.1d"), std::string::npos);
  EXPECT_NE(run_body("ld.global.novel.u32 %r1, [%out];").stop.find("novel"), std::string::npos);
}

TEST(Machine, ALongLoopStopsAtTheBudget) {
  EXPECT_NE(kinds_of("mov.u32 %r1, 0; L: add.u32 %r1, %r1, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra L;",
                     {.budget = 10'000'000})
                .find("budget"),
            std::string::npos);
}

TEST(Machine, LanesComeTogetherAgainWhateverTheLayout) {
  const Outcome outcome = run_body(R"(
      mov.u32 %r2, 0; bra LOOP;
    AFTER: activemask.b32 %r1; st.u32 [%mine], %r1; ret;
    RARE: add.u32 %r2, %r2, 1; bra NEXT;
    LOOP: setp.lt.u32 %p0, %t, 9; @%p0 bra RARE;
    NEXT: add.u32 %r2, %r2, 1; setp.gt.u32 %p1, %r2, %t; @%p1 bra AFTER; bra LOOP;)");
  EXPECT_EQ(std::vector(outcome.words.begin(), outcome.words.begin() + 32),
            std::vector<std::uint32_t>(32, 0xffffffff));
}

TEST(Machine, UndefinedBitsAreFollowedOneByOne) {
  const std::string half_written =
      "setp.ne.u32 %p0, %t, 0; @%p0 ret; st.shared.u16 [cell], 7; ld.shared.u32 %r2, [cell];";
  EXPECT_EQ(kinds_of(half_written + "and.b32 %r1, %r2, 0xffff;" + result), "");
  EXPECT_EQ(kinds_of(half_written + "add.u32 %r3, %r2, 1; shl.b32 %r1, %r3, 16;" + result), "");
  EXPECT_EQ(kinds_of(half_written + "mul.lo.u32 %r3, %r2, 7; and.b32 %r1, %r3, 255;" + result), "");
  EXPECT_EQ(kinds_of(half_written + "mul.hi.u32 %r3, %r2, 7; and.b32 %r1, %r3, 255;" + result),
            "uninitialized-read");
  EXPECT_EQ(kinds_of(half_written + "mul.lo.u32 %r1, %r2, %t;" + result), "");
  EXPECT_EQ(kinds_of(half_written + "selp.u32 %r1, %r2, 1, %p0;" + result), "");
  EXPECT_EQ(kinds_of(half_written + "shr.u32 %r1, %r2, 15;" + result), "uninitialized-read");
  EXPECT_EQ(kinds_of(half_written + "mul.f32 %r1, %r2, 0f00000000;" + result), "uninitialized-read");
  EXPECT_EQ(
      kinds_of(half_written + "cvt.u64.u32 %rd1, %r2; mad.lo.u64 %rd2, %rd1, 4, %out; ld.u32 %r1, [%rd2];"),
      "uninitialized-read");
}

TEST(Machine, ABranchOnAnUndefinedValueCountsOnlyIfSomethingComesOfIt) {
  const std::string choice =
      "ld.shared.u32 %r2, [cell]; mov.u32 %r1, 1; setp.eq.u32 %p0, %r2, 0; @%p0 bra JOIN;";
  EXPECT_EQ(kinds_of(choice + "mov.u32 %r3, 2; JOIN:" + result), "");
  EXPECT_EQ(kinds_of(choice + "mov.u32 %r1, 2; JOIN:" + result), "uninitialized-read");
  EXPECT_EQ(kinds_of(choice + "st.global.u32 [%mine], 2; JOIN:"), "uninitialized-read");
}

TEST(Machine, AnUnsetVariableCountsOnlyInUnoptimisedCode) {
  const std::string set_by_some =
      "setp.ge.u32 %p0, %t, 16; @%p0 bra JOIN; mov.u32 %r2, 1; JOIN: mov.u32 %r1, %r2;";
  const std::string array = ".local .align 4 .b8 own[8]; st.local.u32 [own], 1;";
  const Trial debug = {.debug = true};
  EXPECT_EQ(kinds_of(set_by_some + result), "");
  EXPECT_EQ(kinds_of(set_by_some + result, debug), "uninitialized-read");
  EXPECT_EQ(kinds_of(set_by_some + "@!%p0 " + result, debug), "");
  EXPECT_EQ(kinds_of(set_by_some + "shfl.sync.idx.b32 %r1, %r2, 0, 31, -1;" + result, debug), "");
  EXPECT_EQ(kinds_of(array + "ld.local.u32 %r1, [own+4];" + result), "");
  EXPECT_EQ(kinds_of(array + "ld.local.u32 %r1, [own+4];" + result, debug), "uninitialized-read");
  EXPECT_EQ(kinds_of(array + "ld.local.u32 %r1, [own];" + result, debug), "");
}

TEST(Machine, ALocalStructureMayBeCopiedWithMembersUnset) {
  const std::string copy = "st.u32 [%out], %r1; st.u32 [%out+4], %t;";
  const Trial debug = {.threads = 1, .debug = true};
  EXPECT_EQ(kinds_of(copy, debug), "");
  EXPECT_EQ(kinds_of("add.u32 %r1, %r1, 1;" + copy, debug), "uninitialized-read");
}

TEST(Machine, AnUndefinedItemCanBeTakenOutOfASumAgain) {
  const std::string sum = "ld.shared.u32 %r2, [cell]; add.u32 %r3, %r2, 5;";
  EXPECT_EQ(kinds_of(sum + "sub.u32 %r1, %r3, %r2;" + result), "");
  const std::string both = "ld.shared.v2.u32 {%r2, %r3}, [cell]; add.u32 %r4, %r3, %r2;";
  EXPECT_EQ(kinds_of(both + "sub.u32 %r1, %r4, %r3;" + result), "uninitialized-read");
}

TEST(Machine, AMemberThatTheOptimiserSplitOffHasItsVariablesName) {
  const Outcome outcome = run_body(".shared .u32 _ZZ1kE5total_$_1; st.shared.u32 [_ZZ1kE5total_$_1], %t;");
  ASSERT_FALSE(outcome.findings.empty());
  EXPECT_NE(outcome.findings[0].what.find("shared 'total' (one member of it),"), std::string::npos);
}

TEST(Machine, AShuffleOrdersAReadBeforeAWriteButNotTheReverse) {
  const std::string places = "xor.b32 %r2, %t, 1; mad.wide.u32 %rd1, %r2, 4, %out; add.u32 %r1, %t, 1;";
  const std::string read = "ld.u32 %r3, [%rd1];";
  const std::string shuffle = "shfl.sync.idx.b32 %r4, %t, 0, 31, -1;";
  EXPECT_EQ(kinds_of(places + read + result), "race");
  EXPECT_EQ(kinds_of(places + read + shuffle + result), "");
  EXPECT_EQ(kinds_of(places + result + shuffle + read), "race");
  EXPECT_EQ(kinds_of(places + result + "bar.warp.sync -1;" + read), "");
  EXPECT_EQ(kinds_of(places + result + "mov.u32 %r5, 1; shl.b32 %r5, %r5, %t; bar.warp.sync %r5;" + read),
            "race");
}

TEST(Machine, BytesOfOneWordDoNotRace) {
  EXPECT_EQ(kinds_of("cvt.u64.u32 %rd1, %t; add.u64 %rd1, %rd1, %out; st.u8 [%rd1], %t;"), "");
  EXPECT_EQ(kinds_of("cvt.u64.u32 %rd1, %t; add.u64 %rd1, %rd1, %out; st.u8 [%rd1], 1; ld.u32 %r1, [%out];"),
            "race");
}

// Block 1 writes a word and sets a flag. Block 0, which starts first, waits and reads it.
std::string handover(const std::string& set, const std::string& poll, const std::string& after) {
  return "setp.eq.u32 %p0, %b, 0; @%p0 bra WAIT; st.u32 [%out+64], 5;" + set +
         " [%out], 1; ret; WAIT:" + poll + " %r2, [%out]; setp.eq.u32 %p1, %r2, 0; @%p1 bra WAIT;" + after +
         "ld.u32 %r1, [%out+64]; st.u32 [%out+128], %r1;";
}

TEST(Machine, AFlagOrdersOnlyWithBothHalvesAndAWideEnoughScope) {
  const Trial pair = {.blocks = 2, .threads = 1};
  EXPECT_EQ(run_body(handover("st.release.gpu.u32", "ld.acquire.gpu.u32", ""), pair).words[32], 5U);
  EXPECT_EQ(kinds_of(handover("st.release.gpu.u32", "ld.acquire.gpu.u32", ""), pair), "");
  EXPECT_EQ(kinds_of(handover("membar.gl; st.volatile.u32", "ld.volatile.u32", "membar.gl;"), pair), "");
  EXPECT_EQ(
      kinds_of(handover("fence.release.gpu; st.relaxed.gpu.u32", "ld.relaxed.gpu.u32", "fence.acquire.gpu;"),
               pair),
      "");
  EXPECT_EQ(kinds_of(handover("membar.gl; st.volatile.u32", "ld.volatile.u32", ""), pair), "race warning");
  EXPECT_EQ(kinds_of(handover("st.volatile.u32", "ld.volatile.u32", "membar.gl;"), pair), "race");
  EXPECT_EQ(kinds_of(handover("membar.cta; st.volatile.u32", "ld.volatile.u32", "membar.gl;"), pair), "race");
  EXPECT_EQ(kinds_of(handover("st.release.cta.u32", "ld.acquire.gpu.u32", ""), pair), "race");
  EXPECT_EQ(kinds_of(handover("membar.gl; st.u32", "ld.u32", "membar.gl;"), pair), "race");
}

TEST(Machine, WaitingForABlockThatCannotStartIsADeadlock) {
  EXPECT_EQ(kinds_of(handover("st.release.gpu.u32", "ld.acquire.gpu.u32", ""),
                     {.blocks = 2, .threads = 1, .most_resident_blocks = 1}),
            "deadlock");
  EXPECT_EQ(kinds_of("L: bra L;"), "deadlock");
}

TEST(Machine, AnArrivalCoversOnlyWhatCameBeforeIt) {
  const auto producing = [](const std::string& producer) {
    return kinds_of(
        "setp.lt.u32 %p0, %t, 32; @%p0 bra PRODUCE; bar.sync 1, 64; ld.u32 %r1, [%out]; ret; PRODUCE:" +
            producer,
        {.threads = 64});
  };
  EXPECT_EQ(producing("st.u32 [%mine], 1; bar.arrive 1, 64;"), "");
  EXPECT_EQ(producing("bar.arrive 1, 64; st.u32 [%mine], 1;"), "race");
  EXPECT_EQ(producing(""), "divergent-barrier");
}

TEST(Machine, ThreadsThatLeaveBeforeABarrierAreBlamedIfTheyTookPartOrAreMissed) {
  const std::string own_cell = "mov.u32 %r2, cell; mad.lo.u32 %r2, %t, 4, %r2; st.shared.u32 [%r2], 1;";
  const std::string leave = "setp.ge.u32 %p0, %t, 20; @%p0 ret;";
  EXPECT_EQ(kinds_of(leave + own_cell + "bar.sync 0; ld.shared.u32 %r1, [cell];" + result), "");
  EXPECT_EQ(kinds_of(leave + own_cell + "bar.sync 0; ld.shared.u32 %r1, [cell+80];" + result),
            "divergent-barrier, uninitialized-read");
  EXPECT_EQ(kinds_of("bar.sync 0;" + leave + "bar.sync 0;"), "divergent-barrier");
}

TEST(Machine, AnAsynchronousCopyCountsFromItsOwnGroupsWait) {
  const std::string two_groups = R"(cp.async.ca.shared.global [cell], [%out], 4; cp.async.commit_group;
      cp.async.ca.shared.global [cell+4], [%out], 4; cp.async.commit_group; cp.async.wait_group 1;)";
  EXPECT_EQ(kinds_of(two_groups + "ld.shared.u32 %r1, [cell];", {.threads = 1}), "");
  EXPECT_EQ(kinds_of(two_groups + "ld.shared.u32 %r1, [cell+4];", {.threads = 1}), "race");
}

TEST(Machine, FloatAtomicsAreReportedOnlyIfAnotherOrderCouldDiffer) {
  const std::string inexact = "cvt.rn.f32.u32 %r1, %t; add.f32 %r1, %r1, 0f3F800000; rcp.rn.f32 %r1, %r1;";
  EXPECT_EQ(kinds_of(inexact + "red.add.f32 [%out], %r1;"), "order-dependent warning");
  EXPECT_EQ(kinds_of(inexact + "red.add.f32 [%out], %r1;", {.threads = 2}), "");
  EXPECT_EQ(kinds_of("cvt.rn.f32.u32 %r1, %t; red.add.f32 [%out], %r1;"), "");
  EXPECT_EQ(kinds_of(inexact +
                     R"(mov.u32 %r2, 0; L: setp.eq.u32 %p0, %r2, %t; @%p0 red.add.f32 [%out], %r1; bar.sync 0;
      add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 32; @%p1 bra L;)"),
            "");
}

}  // namespace
}  // namespace treefold::check::test
