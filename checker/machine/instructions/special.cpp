// Special registers, and time.
#include "machine/block.hpp"
#include "machine/instructions/families.hpp"

namespace treefold::check {
namespace {

// Time is made up. It passes quickly when it is looked at, so that a deliberate delay is soon over.
constexpr std::uint64_t ticks_per_look = 4096;

using Reader = std::uint64_t (*)(const Warp& warp, int lane, std::size_t axis);

struct Special {
  std::string_view name;
  Reader read;
  bool varies = false;  // between lanes
};

template <class Number>
std::uint64_t bits(Number number) {
  return static_cast<std::uint64_t>(number);
}

const Launch& launch_of(const Warp& warp) { return warp.block().launch(); }
std::uint64_t along(const Extent& extent, std::size_t axis) {
  return std::array{extent.x, extent.y, extent.z}[axis];
}

std::uint64_t thread_index(const Warp& warp, int lane, std::size_t axis) {
  const Extent& block = launch_of(warp).operation.block;
  if (block.y == 1 && block.z == 1) return axis == 0 ? bits(warp.thread(lane)) : 0;
  return bits(block.position_of(warp.thread(lane))[axis]);
}

std::uint64_t block_index(const Warp& warp, int /*lane*/, std::size_t axis) {
  return bits(launch_of(warp).operation.grid.position_of(warp.block().index())[axis]);
}

std::uint64_t grid_extent(const Warp& warp, int /*lane*/, std::size_t axis) {
  return along(launch_of(warp).operation.grid, axis);
}

std::uint64_t time(const Warp& warp, int /*lane*/, std::size_t /*axis*/) {
  ++warp.machine().looks_at_clock;
  return warp.machine().clock += ticks_per_look;
}

template <std::uint64_t value>
std::uint64_t fixed(const Warp& /*warp*/, int /*lane*/, std::size_t /*axis*/) {
  return value;
}

// Each block is a cluster of its own.
constexpr auto specials = std::to_array<Special>({
    {"%tid", thread_index, true},
    {"%ntid",
     [](const Warp& warp, int, std::size_t axis) { return along(launch_of(warp).operation.block, axis); }},
    {"%ctaid", block_index},
    {"%nctaid", grid_extent},
    {"%laneid", [](const Warp&, int lane, std::size_t) { return bits(lane); }, true},
    {"%lanemask_eq", [](const Warp&, int lane, std::size_t) { return bits(lane_bit(lane)); }, true},
    {"%lanemask_lt", [](const Warp&, int lane, std::size_t) { return low_bits(lane); }, true},
    {"%lanemask_le", [](const Warp&, int lane, std::size_t) { return low_bits(lane + 1); }, true},
    {"%lanemask_gt", [](const Warp&, int lane, std::size_t) { return ~low_bits(lane + 1); }, true},
    {"%lanemask_ge", [](const Warp&, int lane, std::size_t) { return ~low_bits(lane); }, true},
    {"%warpid", [](const Warp& warp, int, std::size_t) { return bits(warp.index()); }},
    {"%nwarpid",
     [](const Warp& warp, int, std::size_t) {
       return bits(warp.machine().card.threads_per_multiprocessor / warp_size);
     }},
    {"%smid", [](const Warp& warp, int,
                 std::size_t) { return bits(warp.block().index() % warp.machine().card.multiprocessors); }},
    {"%nsmid", [](const Warp& warp, int, std::size_t) { return bits(warp.machine().card.multiprocessors); }},
    {"%gridid",
     [](const Warp& warp, int, std::size_t) { return bits(launch_of(warp).operation.first_serial); }},
    {"%clock", time},
    {"%clock64", time},
    {"%globaltimer", time},
    {"%globaltimer_lo", time},
    {"%envreg1", [](const Warp& warp, int, std::size_t) { return launch_of(warp).grid_workspace >> 32; }},
    {"%envreg2", [](const Warp& warp, int, std::size_t) { return launch_of(warp).grid_workspace; }},
    {"%dynamic_smem_size",
     [](const Warp& warp, int, std::size_t) { return bits(launch_of(warp).dynamic_shared.bytes); }},
    {"%total_smem_size",
     [](const Warp& warp, int, std::size_t) {
       return bits(launch_of(warp).dynamic_shared.bytes + launch_of(warp).static_shared_bytes);
     }},
    {"%reserved_smem_offset_1", fixed<reserved_shared_start>},
    {"%clusterid", block_index},
    {"%nclusterid", grid_extent},
    {"%cluster_ctaid", fixed<0>},
    {"%cluster_nctaid", fixed<1>},
    {"%cluster_ctarank", fixed<0>},
    {"%cluster_nctarank", fixed<1>},
    {"%is_explicit_cluster", fixed<0>},
});

void read_special(Warp& warp, const Op& op, Lanes lanes) {
  const Special& special = specials[static_cast<std::size_t>(op.mode)];
  if (!special.varies) return warp.set(op.out[0], lanes, special.read(warp, 0, op.offset));
  Row& out = warp.out(op.out[0]);
  for_each_lane(lanes,
                [&](int lane) { out[static_cast<std::size_t>(lane)] = special.read(warp, lane, op.offset); });
  warp.define(op.out[0], lanes);
}

void sleep(Warp& warp, const Op& op, Lanes lanes) {
  warp.machine().clock +=
      static_cast<std::uint32_t>(warp.in(op.in[0])[static_cast<std::size_t>(first_lane(lanes))]);
}

}  // namespace

std::optional<Op> special_register(std::string_view name) {
  std::uint64_t axis = 0;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    axis = bits(name.back() - 'x');
    name.remove_suffix(2);
  }
  const auto* special = std::ranges::find(specials, name, &Special::name);
  if (special == specials.end()) return std::nullopt;
  return Op{.execute = read_special, .mode = static_cast<int>(special - specials.begin()), .offset = axis};
}

void decode_sleep(Decoder& decoder, Op& op) {
  op.execute = sleep;
  decoder.add_inputs(op, decoder.operand(0), Type::u32);
}

}  // namespace treefold::check
