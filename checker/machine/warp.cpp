#include "machine/warp.hpp"

#include "machine/block.hpp"
#include "machine/instructions/collective.hpp"

namespace treefold::check {
namespace {

using State = Strand::State;

constexpr int patience = 3;          // polls that see nothing new, before the strand lets others run
constexpr int laps_per_turn = 4096;  // of loops, likewise

bool is_behind(const Strand& first, const Strand& second) {
  // Twice the pc, so that being inside a call comes between it and the next instruction.
  std::pair<const Context*, int> a = {first.context, 2 * first.pc};
  std::pair<const Context*, int> b = {second.context, 2 * second.pc};
  while (a.first != b.first) {
    auto& deeper = a.first->depth >= b.first->depth ? a : b;
    deeper = {deeper.first->caller, 2 * deeper.first->call + 1};
  }
  return a.second < b.second;
}

}  // namespace

ThreadId Warp::id(int lane) const { return {block_.serial(), thread(lane)}; }

void Warp::start(Context& kernel, Lanes lanes) {
  live_ = lanes;
  strands_.assign(1, {&kernel, 0, lanes});
  registers_.define_all();
  stack_.region().define(0, stack_.region().bytes());
  prepare_frame(kernel, lanes);
  for (Copies& copies : copies_) copies.pending.clear();
  recent_polls_ = {};
  last_poll_ = no_site;
  fruitless_polls_ = laps_ = 0;
  steered_ = 0;
}

void Warp::prepare_frame(const Context& context, Lanes lanes) {
  const Routine& routine = *context.routine;
  registers_.reserve(context.first_register + routine.registers);
  stack_.reserve(context.frame_end());
  stack_.define(context.frame, routine.frame_bytes, lanes);
  look_into(context);
  if (any_tainted())
    for (Slot slot = 0; slot < routine.registers; ++slot) define(slot, lanes);
  set(frame_slot, lanes, stack_window + static_cast<std::uint64_t>(context.frame));
  for (const Piece& piece : routine.unset_memory)
    stack_.undefine(context.frame + piece.offset, piece.bytes, lanes);
  for (const Slot slot : routine.unset_registers) {
    set(slot, lanes, 0);
    for_each_lane(lanes, [&](int lane) { set_taint(slot, lane, {~std::uint64_t{0}, not_yet_read}); });
  }
}

void Warp::look_into(const Context& context) {
  first_register_ = context.first_register;
  frame_ = registers_.rows() + first_register_;
  constants_ = context.routine->constants.data();
}

void Warp::set(Slot slot, Lanes lanes, std::uint64_t bits) {
  Row& row = out(slot);
  if (lanes == all_lanes) {
    row.fill(bits);
  } else {
    for_each_lane(lanes, [&](int lane) { row[static_cast<std::size_t>(lane)] = bits; });
  }
  define(slot, lanes);
}

Site Warp::wake() {
  Site site = no_site;
  for (Strand& strand : strands_) {
    if (strand.state != State::asleep) continue;
    strand.state = State::ready;
    site = strand.context->site(strand.pc);
  }
  return site;
}

bool Warp::choose_strand() {
  const Strand* best = nullptr;
  for (const Strand& strand : strands_)
    if (strand.state == State::ready && (best == nullptr || is_behind(strand, *best))) best = &strand;
  if (best == nullptr) return false;
  running_ = *best;
  others_ready_ = false;
  meeting_pc_ = INT_MAX;
  std::erase_if(strands_, [&](const Strand& strand) {
    if (strand.state != State::ready) return false;
    if (strand.context == running_.context && strand.pc == running_.pc) {
      running_.lanes |= strand.lanes;
      return true;
    }
    others_ready_ = true;
    if (strand.context == running_.context) meeting_pc_ = std::min(meeting_pc_, strand.pc);
    return false;
  });
  return true;
}

bool Warp::run() {
  bool ran = false;
  while (choose_strand() || (complete_collectives(*this) && choose_strand())) {
    run_strand();
    if (running_.lanes != 0) strands_.push_back(running_);
    ran = true;
  }
  return ran;
}

Lanes Warp::guarded(const Op& op) const {
  const Row& predicate = in(op.guard);
  Lanes lanes = 0;
  for (std::size_t lane = 0; lane < warp_size; ++lane)
    lanes |= static_cast<Lanes>(predicate[lane] & 1) << lane;
  return running_.lanes & (op.guard_negated ? ~lanes : lanes);
}

void Warp::run_strand() {
  look_into(*running_.context);
  const Op* code = running_.context->routine->code.data();
  interrupted_ = false;
  do {
    const Op& op = code[running_.pc++];
    machine_.instructions += warp_size;
    if (any_tainted()) [[unlikely]] {
      step_with_taints(op);
    } else if (const Lanes lanes = op.guard == no_slot ? running_.lanes : guarded(op); lanes != 0) {
      op.execute(*this, op, lanes);
    }
  } while (!interrupted_ && running_.pc != meeting_pc_);
}

void Warp::divert(const Strand& strand) {
  running_.lanes &= ~strand.lanes;
  strands_.push_back(strand);
  interrupted_ = true;
}

void Warp::jump(Lanes lanes, int target) {
  if (target <= pc() && (fruitless_polls_ >= patience || ++laps_ >= laps_per_turn)) {
    block_.note_sleep(fruitless_polls_ >= patience);
    fruitless_polls_ = laps_ = 0;
    divert({running_.context, target, lanes, State::asleep});
  } else if (lanes == running_.lanes && !others_ready_) {
    running_.pc = target;
  } else {
    divert({running_.context, target, lanes});
  }
}

void Warp::enter(Context& callee, Lanes lanes) {
  prepare_frame(callee, lanes);
  look_into(context());
  divert({&callee, 0, lanes});
  // Calls alone can go on for ever, too.
  if (++laps_ < laps_per_turn) return;
  laps_ = 0;
  block_.check_budget(site());
}

void Warp::leave(Lanes lanes) {
  for_each_lane(lanes & steered_, [&](int lane) {
    if (steers_[static_cast<std::size_t>(lane)].context == running_.context) steered_ &= ~lane_bit(lane);
  });
  divert({context().caller, context().call + 1, lanes});
}

void Warp::exit(Lanes lanes) {
  live_ &= ~lanes;
  running_.lanes &= ~lanes;
  interrupted_ = true;
}

void Warp::polled(std::uint64_t seen) {
  last_poll_ = site();
  seen += site();
  if (std::ranges::find(recent_polls_, seen) != recent_polls_.end()) {
    ++fruitless_polls_;
  } else {
    std::shift_right(recent_polls_.begin(), recent_polls_.end(), 1);
    recent_polls_.front() = seen;
  }
}

std::uint64_t Warp::fingerprint() {
  const auto hash = [](const void* bytes, std::size_t count) {
    return std::hash<std::string_view>{}({static_cast<const char*>(bytes), count});
  };
  std::uint64_t sum = hash(stack_.region().data(), static_cast<std::size_t>(stack_.region().bytes()));
  for (const Strand& strand : strands_) {
    std::uint64_t state = std::uint64_t{strand.context->site(strand.pc)} << 32 | strand.lanes;
    for (const Context* context = strand.context; context != nullptr; context = context->caller) {
      look_into(*context);
      for (const Slot slot : context->routine->loop_state)
        state = state * 31 + hash(in(slot).data(), sizeof(Row));
    }
    sum += state;
  }
  return sum;
}

}  // namespace treefold::check
