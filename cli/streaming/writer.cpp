#include "streaming/writer.hpp"

#include <utility>

#include "streaming/tuning.hpp"

namespace treefold::cli {

Writer::Writer(ResultSink sink, const Schedule& schedule, const Executor& executor, Team& team, Alarm& alarm)
    : sink_(std::move(sink)),
      problem_(schedule.problem),
      result_shape_(problem_.result_extents(problem_.shape)),
      sends_(schedule.takes_turns && !team.leads()),
      team_(team),
      alarm_(alarm),
      ring_(tuning::result_slots, executor, problem_.result_type,
            problem_.result_extents(schedule.plan.chunk), alarm),
      thread_(alarm.watch([this] {
        while (true) write_next();
      })) {}

void Writer::write(const Box& input, const std::function<void(const AnyView&)>& fill) {
  Slot& slot = ring_.wait_to_fill(pieces_);
  slot.box = problem_.result_of(input);
  slot.is_on_device = slot.device.has_value();
  fill(slot.view(slot.box.extents, Layout::row_major));
  if (sends_) return team_.send_in_turn(slot.box, fetch(slot));  // only this thread may call MPI
  ring_.filled(pieces_++);
}

void Writer::end_turns() {
  team_.end_turns([&](const Box& box, std::string_view elements) {
    Slot& slot = ring_.wait_to_fill(pieces_);
    slot.box = box;
    slot.is_on_device = false;
    elements.copy(slot.host_bytes(), slot.host.size_bytes());
    ring_.filled(pieces_++);
  });
}

std::string_view Writer::fetch(Slot& slot) const {
  if (slot.device && slot.is_on_device) slot.device->copy_to_host(slot.host.data(), slot.host.size_bytes());
  return bytes_of(slot.host).substr(0, size_in_bytes(problem_.result_type, slot.box.extents));
}

void Writer::write_next() {
  Slot& slot = ring_.wait_to_empty();
  std::string_view elements = fetch(slot);
  for (Runs runs(slot.box, result_shape_, Layout::row_major); !runs.done(); runs.advance()) {
    const std::size_t bytes = static_cast<std::size_t>(runs.length()) * size_of(problem_.result_type);
    sink_(runs.start(), elements.substr(0, bytes));
    elements.remove_prefix(bytes);
  }
  ring_.emptied();
}

}  // namespace treefold::cli
