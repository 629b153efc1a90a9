#include "streaming/reader.hpp"

#include "streaming/tuning.hpp"

namespace treefold::cli {

Reader::Reader(const StoredArray& array, const Schedule& schedule, const Executor& executor, int threads,
               Alarm& alarm)
    : layout_(schedule.problem.layout),
      alarm_(alarm),
      ring_(tuning::input_slots, executor, schedule.problem.in_type, schedule.plan.chunk, alarm) {
  try {
    for (int thread = 0; thread < threads; ++thread) {
      threads_.push_back(alarm.watch(
          [this, &array, &schedule, thread, threads] { read_share(array, schedule, thread, threads); }));
    }
  } catch (...) {
    alarm.dismiss();  // or those that did start could not be joined
    throw;
  }
}

void Reader::read_share(const StoredArray& array, const Schedule& schedule, int thread, int threads) {
  std::int64_t chunks = 0;
  schedule.for_each_step([&](const Step& step) {
    if (!step.reads()) return;
    const std::int64_t number = chunks++;
    if (number % threads != thread) return;
    Slot& slot = ring_.wait_to_fill(number);
    slot.box = step.box;
    array.read(step.box, slot.host_bytes(), alarm_.token());
    if (slot.device) slot.device->copy_from_host(slot.host.data(), slot.host.size_bytes());
    ring_.filled(number);
  });
}

AnyView Reader::next() {
  Slot& slot = ring_.wait_to_empty();
  return slot.view(slot.box.extents, layout_);
}

}  // namespace treefold::cli
