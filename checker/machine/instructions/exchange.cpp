// What lanes that have met give each other: shuffles, votes, matches and reductions.
#include "machine/instructions/collective.hpp"
#include "machine/instructions/families.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

// Each group is in the order of its names below.
// clang-format off
enum class Exchange {
  up, down, butterfly, indexed,
  all, any, uniform, ballot,
  match_any, match_all,
  add, min, max, bit_and, bit_or, bit_xor,
  elect, synchronize
};
// clang-format on

Taint wholly(OriginId origin) { return {~std::uint64_t{0}, origin | was_computed}; }

// The source, and whether it is in range. Otherwise the lane keeps its own value.
std::pair<int, bool> source_of(Exchange mode, int lane, std::uint64_t b, std::uint64_t c) {
  const auto operand = static_cast<int>(b & 31);
  const auto segment = static_cast<int>(c >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
  int source = (lane & segment) | (operand & ~segment);
  if (mode == Exchange::up) source = lane - operand;
  if (mode == Exchange::down) source = lane + operand;
  if (mode == Exchange::butterfly) source = lane ^ operand;
  const bool in_range = mode == Exchange::up ? source >= bound : source <= bound;
  return {in_range ? source : lane, in_range};
}

void shuffle(const Warp& warp, Exchange mode, Site site, Meeting& meeting) {
  for_each_lane(meeting.lanes, [&](int lane) {
    const auto index = static_cast<std::size_t>(lane);
    const auto [source, in_range] = source_of(mode, lane, meeting.in[1][index], meeting.in[2][index]);
    const bool is_there = has_lane(meeting.lanes, source);
    meeting.out[0][index] = is_there ? meeting.in[0][static_cast<std::size_t>(source)] : 0;
    meeting.out[1][index] = in_range ? 1 : 0;
    if (const Taint which = meeting.taint(1, lane); (which.bits & 31) != 0) {
      meeting.spoil(0, lane, wholly(which.origin));
    } else if (has_lane(meeting.tainted[0], source)) {
      meeting.spoil(0, lane, meeting.taint(0, source));
    } else if (!is_there && !meeting.is_broken) {
      const Origin origin = {.cause = Origin::Cause::absent_lane,
                             .site = site,
                             .thread = warp.id(lane),
                             .source_lane = source,
                             .mask = meeting.mask};
      meeting.spoil(0, lane, wholly(warp.machine().origins.add(origin)));
    }
  });
}

// The lanes whose value is undefined, and the origin of one.
std::pair<Lanes, OriginId> doubts_of(const Meeting& meeting, int bits) {
  std::pair<Lanes, OriginId> doubts = {0, 0};
  for_each_lane(meeting.tainted[0], [&](int lane) {
    const Taint taint = meeting.taint(0, lane);
    if ((taint.bits & low_bits(bits)) != 0)
      doubts = {doubts.first | lane_bit(lane), taint.origin | was_computed};
  });
  return doubts;
}

void give_all(Meeting& meeting, std::size_t output, std::uint64_t value, Taint taint) {
  meeting.out[output].fill(value);
  if (taint) for_each_lane(meeting.lanes, [&](int lane) { meeting.spoil(output, lane, taint); });
}

void vote(Exchange mode, Meeting& meeting) {
  const auto [doubtful, origin] = doubts_of(meeting, 1);
  Lanes ayes = 0;
  for_each_lane(meeting.lanes,
                [&](std::size_t lane) { ayes |= static_cast<Lanes>(meeting.in[0][lane] & 1) << lane; });
  if (mode == Exchange::ballot) return give_all(meeting, 0, ayes, {doubtful, origin});
  const bool surely_some = (ayes & ~doubtful) != 0;
  const bool surely_not_all = (meeting.lanes & ~ayes & ~doubtful) != 0;
  const bool is_settled = (surely_some || mode == Exchange::all) && (surely_not_all || mode == Exchange::any);
  bool result = ayes == meeting.lanes;
  if (mode == Exchange::any) result = ayes != 0;
  if (mode == Exchange::uniform) result |= ayes == 0;
  give_all(meeting, 0, result ? 1 : 0, doubtful != 0 && !is_settled ? wholly(origin) : Taint{});
}

void match(Exchange mode, int bits, Meeting& meeting) {
  const auto [doubtful, origin] = doubts_of(meeting, bits);
  const Taint spoilt = doubtful != 0 ? wholly(origin) : Taint{};
  for_each_value(meeting.in[0], bits, meeting.lanes,
                 [&, some = Taint{doubtful, origin}](Lanes same, std::uint64_t /*value*/) {
                   if (mode == Exchange::match_all) {
                     give_all(meeting, 0, same == meeting.lanes ? same : 0, spoilt);
                     return give_all(meeting, 1, same == meeting.lanes ? 1 : 0, spoilt);
                   }
                   for_each_lane(same, [&](int lane) {
                     meeting.out[0][static_cast<std::size_t>(lane)] = same;
                     if (some) meeting.spoil(0, lane, (some.bits >> lane & 1) != 0 ? spoilt : some);
                   });
                 });
}

void reduce(const Computation& combine, Meeting& meeting) {
  const auto [doubtful, origin] = doubts_of(meeting, 32);
  std::uint64_t total = meeting.in[0][static_cast<std::size_t>(first_lane(meeting.lanes))];
  for_each_lane(meeting.lanes & (meeting.lanes - 1),
                [&](std::size_t lane) { total = apply(combine, total, meeting.in[0][lane]); });
  give_all(meeting, 0, total, doubtful != 0 ? wholly(origin) : Taint{});
}

void elect(Meeting& meeting) {
  const auto leader = static_cast<std::size_t>(first_lane(meeting.lanes));
  meeting.out[0].fill(leader);
  meeting.out[1].fill(0);
  meeting.out[1][leader] = 1;
}

void read_active_mask(Warp& warp, const Op& op, Lanes lanes) { warp.set(op.out[0], lanes, lanes); }

// Returns how many operands there are, besides the result and the mask.
std::size_t take_mode(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  const std::string_view opcode = mnemonic.opcode();
  const auto take = [&](Exchange first, std::initializer_list<std::string_view> names) {
    const int position = mnemonic.take_one_of(names);
    if (position < 0) decoder.refuse();
    op.mode = static_cast<int>(first) + position;
    return names.begin()[position];
  };
  op.mode = static_cast<int>(Exchange::elect);
  if (opcode == "shfl") take(Exchange::up, {"up", "down", "bfly", "idx"});
  if (opcode == "vote") take(Exchange::all, {"all", "any", "uni", "ballot"});
  if (opcode == "match") take(Exchange::match_any, {"any", "all"});
  if (opcode == "redux") {
    const std::string combine =
        join(take(Exchange::add, {"add", "min", "max", "and", "or", "xor"}), ".", name_of(mnemonic.type()));
    op.computation = computing(combine, 0, {0, 0}).computation;
  }
  if (opcode == "elect") return 0;
  return opcode == "shfl" ? 3 : 1;
}

}  // namespace

bool orders_memory(const Op& op) { return static_cast<Exchange>(op.mode) == Exchange::synchronize; }

void exchange(const Warp& warp, const Op& op, Site site, Meeting& meeting) {
  const auto mode = static_cast<Exchange>(op.mode);
  if (mode <= Exchange::indexed) return shuffle(warp, mode, site, meeting);
  if (mode <= Exchange::ballot) return vote(mode, meeting);
  if (mode <= Exchange::match_all) return match(mode, bits_of(op.form.type), meeting);
  if (mode <= Exchange::bit_xor) return reduce(op.computation, meeting);
  if (mode == Exchange::elect) elect(meeting);
}

void decode_exchange(Decoder& decoder, Op& op) {
  if (decoder.mnemonic().opcode() == "activemask") {
    op.execute = read_active_mask;
    return decoder.add_outputs(op, decoder.operand(0));
  }
  if (!decoder.mnemonic().take("sync")) decoder.refuse();
  op.execute = meet;
  op.form.type = decoder.mnemonic().type();
  const std::size_t operands = take_mode(decoder, op);
  decoder.add_inputs(op, decoder.operand(operands + 1), Type::b32);
  for (std::size_t k = 1; k <= operands; ++k) decoder.add_inputs(op, decoder.operand(k), op.form.type);
  decoder.add_outputs(op, decoder.operand(0));
  if (op.inputs != operands + 1 || op.outputs > 2) decoder.refuse();
}

void decode_warp_barrier(Decoder& decoder, Op& op) {
  decoder.mnemonic().take("sync");
  op.execute = meet;
  op.mode = static_cast<int>(Exchange::synchronize);
  decoder.add_inputs(op, decoder.operand(0), Type::b32);
  if (op.inputs != 1) decoder.refuse();
}

}  // namespace treefold::check
