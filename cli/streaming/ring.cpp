#include "streaming/ring.hpp"

#include <utility>

namespace treefold::cli {
namespace {

struct Dismissed : std::exception {};

}  // namespace

std::jthread Alarm::watch(std::function<void()> work) {
  return std::jthread([this, work = std::move(work)] {
    try {
      work();
    } catch (...) {
      raise(std::current_exception());
    }
  });
}

void Alarm::raise(const std::exception_ptr& failure) noexcept {
  if (const std::scoped_lock lock(mutex_); !failure_) failure_ = failure;
  stop_.request_stop();
}

void Alarm::dismiss() noexcept { raise(std::make_exception_ptr(Dismissed{})); }

void Alarm::throw_if_raised() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

AnyView Slot::view(const Dims& extents, Layout layout) {
  AnyView chunk = device ? device->view() : host.view();
  chunk.shape = extents;
  chunk.strides = dense_strides(extents, layout);
  return chunk;
}

Ring::Ring(int slots, const Executor& executor, DType type, const Dims& extents, Alarm& alarm)
    : alarm_(alarm), is_full_(static_cast<std::size_t>(slots)) {
  for (int slot = 0; slot < slots; ++slot) {
    slots_.push_back({allocate_on_host(type, extents), std::nullopt});
    if (executor.space() != Space::host) slots_.back().device.emplace(executor, type, extents);
  }
}

template <class Condition>
void Ring::wait_until(const Condition& condition) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, alarm_.token(), condition);
  alarm_.throw_if_raised();
}

std::size_t Ring::place_of(std::int64_t number) const {
  return static_cast<std::size_t>(number) % slots_.size();
}

Slot& Ring::wait_to_fill(std::int64_t number) {
  wait_until_emptied(number + 1 - std::ssize(slots_));
  return slots_[place_of(number)];
}

void Ring::filled(std::int64_t number) {
  std::unique_lock lock(mutex_);
  is_full_[place_of(number)] = true;
  lock.unlock();
  changed_.notify_all();
}

Slot& Ring::wait_to_empty() {
  wait_until([&] { return static_cast<bool>(is_full_[place_of(emptied_)]); });
  return slots_[place_of(emptied_)];
}

void Ring::emptied() {
  std::unique_lock lock(mutex_);
  is_full_[place_of(emptied_++)] = false;
  lock.unlock();
  changed_.notify_all();
}

void Ring::wait_until_emptied(std::int64_t count) {
  wait_until([&] { return emptied_ >= count; });
}

}  // namespace treefold::cli
