// The families of instructions. Each file here decodes one, and runs it.
#pragma once

#include <optional>

#include "machine/decoder.hpp"

namespace treefold::check {

// By its opcode. An op that is left with nothing to execute is dropped.
void decode_instruction(Decoder& decoder, Op& op);

void decode_computation(Decoder& decoder, Op& op);
void decode_address_conversion(Decoder& decoder, Op& op);
void decode_space_test(Decoder& decoder, Op& op);
void decode_load(Decoder& decoder, Op& op);
void decode_store(Decoder& decoder, Op& op);
void decode_atomic(Decoder& decoder, Op& op);
void decode_fence(Decoder& decoder, Op& op);
void decode_grid_dependence(Decoder& decoder, Op& op);
void decode_branch(Decoder& decoder, Op& op);
void decode_call(Decoder& decoder, Op& op);
void decode_end(Decoder& decoder, Op& op);
void decode_exchange(Decoder& decoder, Op& op);
void decode_warp_barrier(Decoder& decoder, Op& op);
void decode_barrier(Decoder& decoder, Op& op);
void decode_copy(Decoder& decoder, Op& op);
void decode_phased_barrier(Decoder& decoder, Op& op);
void decode_sleep(Decoder& decoder, Op& op);

// For a function that the runtime provides, as vprintf, or null.
Execute built_in(std::string_view name, const Call& call);

// Ops that the text does not spell out.
Op computing(std::string_view mnemonic, Slot result, std::initializer_list<Slot> inputs);
Op jumping(int target, int location);
Op unknown_instruction(int reason);
// It lacks its output. Nothing if the name is not one.
std::optional<Op> special_register(std::string_view name);

}  // namespace treefold::check
