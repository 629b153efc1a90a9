#include "runtime/streams.hpp"

#include <algorithm>

namespace treefold::check {
namespace {

constexpr std::uintptr_t last_default_handle = 2;  // after cudaStreamLegacy comes cudaStreamPerThread

void merge(StreamClock& clock, const StreamClock& other) {
  clock.resize(std::max(clock.size(), other.size()));
  for (std::size_t k = 0; k < other.size(); ++k) clock[k] = std::max(clock[k], other[k]);
}

bool covers(const StreamClock& clock, const StreamClock& other) {
  for (std::size_t k = 0; k < other.size(); ++k)
    if (other[k] > (k < clock.size() ? clock[k] : 0)) return false;
  return true;
}

}  // namespace

Stream& Streams::make(bool blocks_with_legacy) {
  auto stream = std::make_unique<Stream>(Stream{latest_.size(), blocks_with_legacy});
  latest_.push_back(0);
  if (legacy_ == nullptr) legacy_ = stream.get();
  const void* handle = stream.get();
  return *(streams_[handle] = std::move(stream));
}

void Streams::destroy(const void* handle) {
  if (streams_.erase(handle) == 0) fail(Status::invalid_resource_handle);
}

bool Streams::has(const void* handle) const {
  return reinterpret_cast<std::uintptr_t>(handle) <= last_default_handle || streams_.contains(handle);
}

Stream& Streams::of(const void* handle) {
  if (!has(handle)) fail(Status::invalid_resource_handle);
  const auto found = streams_.find(handle);
  return found == streams_.end() ? *legacy_ : *found->second;
}

void Streams::enqueue(const void* handle, Work work) {
  Stream& stream = of(handle);
  if (stream.capture != nullptr) return stream.capture->work.push_back(std::move(work));
  work(stream);
}

void Streams::catch_up(Stream& stream) {
  merge(stream.clock, host_);
  if (stream.blocks_with_legacy) merge(stream.clock, &stream == legacy_ ? blocking_ : legacy_->clock);
}

Precedence Streams::place(Stream& stream, const Operation& operation, bool may_start_early) {
  catch_up(stream);
  Precedence precedence = {stream.clock, stream.clock};
  if (may_start_early && stream.before_last_kernel) {
    precedence.early.resize(latest_.size());
    precedence.early[stream.index] = *stream.before_last_kernel;
    merge(precedence.early, host_);
  }
  precedence.follows_all = covers(precedence.early, latest_);
  precedence.all_are_over = covers(host_, latest_);

  stream.before_last_kernel = operation.is_kernel ? std::optional(latest_[stream.index]) : std::nullopt;
  stream.clock.resize(latest_.size());
  stream.clock[stream.index] = latest_[stream.index] = operation.first_serial;
  if (stream.blocks_with_legacy) merge(blocking_, stream.clock);
  return precedence;
}

void Streams::record(Stream& stream, Event& event) {
  catch_up(stream);
  if (stream.blocks_with_legacy) merge(blocking_, stream.clock);
  event.clock = stream.clock;
  event.capture = stream.capture;
}

void Streams::wait(Stream& stream, const Event& event) {
  merge(stream.clock, event.clock);
  if (event.capture != nullptr && stream.capture == nullptr && is_being_captured(event.capture))
    stream.capture = event.capture;
}

bool Streams::is_being_captured(const Graph* graph) const {
  return std::ranges::any_of(streams_, [&](const auto& entry) { return entry.second->capture == graph; });
}

void Streams::end_capture(const Graph* graph) {
  for (const auto& [handle, stream] : streams_)
    if (stream->capture == graph) stream->capture = nullptr;
}

void Streams::finish(const StreamClock& clock) { merge(host_, clock); }

void Streams::finish(Stream& stream) {
  if (stream.capture != nullptr) fail(Status::stream_capture_unsupported);
  catch_up(stream);
  finish(stream.clock);
}

}  // namespace treefold::check
