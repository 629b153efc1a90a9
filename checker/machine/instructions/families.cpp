#include "machine/instructions/families.hpp"

#include <algorithm>

namespace treefold::check {
namespace {

// These only steer caches or profilers.
void decode_hint(Decoder& decoder, Op& op) {
  decoder.mnemonic().take_prefixed("");
  if (decoder.mnemonic().opcode() != "createpolicy") return;
  Op policy;
  decoder.add_outputs(policy, decoder.operand(0));
  op = computing("mov.b64", policy.out[0], {decoder.constant(0)});
}

struct Family {
  std::string_view opcode;
  void (*decode)(Decoder&, Op&);
};

constexpr auto families = std::to_array<Family>({
    {"ld", decode_load},
    {"ldu", decode_load},
    {"st", decode_store},
    {"cvta", decode_address_conversion},
    {"isspacep", decode_space_test},
    {"atom", decode_atomic},
    {"red", decode_atomic},
    {"fence", decode_fence},
    {"membar", decode_fence},
    {"griddepcontrol", decode_grid_dependence},
    {"bra", decode_branch},
    {"brx", decode_branch},
    {"call", decode_call},
    {"ret", decode_end},
    {"exit", decode_end},
    {"trap", decode_end},
    {"shfl", decode_exchange},
    {"vote", decode_exchange},
    {"match", decode_exchange},
    {"redux", decode_exchange},
    {"elect", decode_exchange},
    {"activemask", decode_exchange},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"cp", decode_copy},
    {"mbarrier", decode_phased_barrier},
    {"nanosleep", decode_sleep},
    {"createpolicy", decode_hint},
    {"prefetch", decode_hint},
    {"prefetchu", decode_hint},
    {"applypriority", decode_hint},
    {"pmevent", decode_hint},
    {"setmaxnreg", decode_hint},
});

}  // namespace

void decode_instruction(Decoder& decoder, Op& op) {
  const auto* family = std::ranges::find(families, decoder.mnemonic().opcode(), &Family::opcode);
  (family == families.end() ? decode_computation : family->decode)(decoder, op);
}

}  // namespace treefold::check
