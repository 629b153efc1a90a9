// Streams and events.
#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

constexpr unsigned non_blocking_flag = 1;
constexpr double instructions_per_millisecond = 1e10;  // of a card that is made up

Event& event_at(Event* event) {
  if (event == nullptr) fail(Status::invalid_resource_handle);
  return *event;
}

}  // namespace

CUDA_CALL Status cudaStreamCreateWithFlags(void** stream, unsigned flags) {
  return serve(
      [&](Runtime& runtime) { result_at(stream) = &runtime.streams.make((flags & non_blocking_flag) == 0); });
}
CUDA_CALL Status cudaStreamCreate(void** stream) { return cudaStreamCreateWithFlags(stream, 0); }
CUDA_CALL Status cudaStreamCreateWithPriority(void** stream, unsigned flags) {
  return cudaStreamCreateWithFlags(stream, flags);
}

CUDA_CALL Status cudaStreamDestroy(void* stream) {
  return serve([&](Runtime& runtime) { runtime.streams.destroy(stream); });
}

CUDA_CALL Status cudaStreamSynchronize(void* stream) {
  return serve([&](Runtime& runtime) { runtime.streams.finish(runtime.streams.of(stream)); });
}
CUDA_CALL Status cudaStreamQuery(void* stream) { return cudaStreamSynchronize(stream); }

CUDA_CALL Status cudaDeviceSynchronize() {
  return serve([](Runtime& runtime) { runtime.streams.finish_all(); });
}

CUDA_CALL Status cudaStreamGetId(void* stream, unsigned long long* id) {
  return serve([&](Runtime& runtime) { result_at(id) = runtime.streams.of(stream).index; });
}

CUDA_CALL Status cudaStreamGetFlags(void* stream, unsigned* flags) {
  return serve([&](Runtime& runtime) {
    result_at(flags) = runtime.streams.of(stream).blocks_with_legacy ? 0 : non_blocking_flag;
  });
}

CUDA_CALL Status cudaStreamGetDevice(void* stream, int* device) {
  return serve([&](Runtime& runtime) {
    runtime.streams.of(stream);
    result_at(device) = 0;
  });
}

CUDA_CALL Status cudaLaunchHostFunc(void* stream, void (*function)(void*), void* data) {
  return serve([&](Runtime& runtime) {
    runtime.streams.enqueue(stream, [&runtime, function, data](Stream& reached) {
      // It may well tell the program that the stream has come this far.
      runtime.streams.finish(reached);
      function(data);
    });
  });
}

CUDA_CALL Status cudaStreamAddCallback(void* stream, void (*function)(void*, Status, void*), void* data) {
  const Status status = cudaStreamSynchronize(stream);
  if (status == Status::success) function(stream, status, data);
  return status;
}

CUDA_CALL Status cudaEventCreate(Event** event) {
  return serve([&](Runtime& /*runtime*/) {
    Event*& result = result_at(event);
    result = new Event;
  });
}
CUDA_ALIAS(cudaEventCreate, WithFlags);

CUDA_CALL Status cudaEventDestroy(Event* event) {
  return serve([&](Runtime& /*runtime*/) { delete &event_at(event); });
}

CUDA_CALL Status cudaEventRecord(Event* event, void* stream) {
  return serve([&](Runtime& runtime) {
    runtime.streams.record(runtime.streams.of(stream), event_at(event));
    event->instructions = runtime.machine.instructions;
  });
}

CUDA_CALL Status cudaStreamWaitEvent(void* stream, Event* event) {
  return serve([&](Runtime& runtime) { runtime.streams.wait(runtime.streams.of(stream), event_at(event)); });
}

CUDA_CALL Status cudaEventSynchronize(Event* event) {
  return serve([&](Runtime& runtime) { runtime.streams.finish(event_at(event).clock); });
}
CUDA_CALL Status cudaEventQuery(Event* event) { return cudaEventSynchronize(event); }

// Never 0, since programs divide by it.
CUDA_CALL Status cudaEventElapsedTime(float* milliseconds, Event* start, Event* end) {
  return serve([&](Runtime& /*runtime*/) {
    if (event_at(start).instructions < 0 || event_at(end).instructions < 0)
      fail(Status::invalid_resource_handle);
    result_at(milliseconds) =
        static_cast<float>(0.001 + (end->instructions - start->instructions) / instructions_per_millisecond);
  });
}

CUDA_ALIAS(cudaEventElapsedTime, _v2);
CUDA_ALIAS(cudaEventRecord, WithFlags);
CUDA_ALIAS(cudaEventRecord, WithFlags_ptsz);
CUDA_ALIAS(cudaEventRecord, _ptsz);
CUDA_ALIAS(cudaStreamWaitEvent, _ptsz);
CUDA_ALIAS(cudaStreamSynchronize, _ptsz);
CUDA_ALIAS(cudaStreamQuery, _ptsz);
CUDA_ALIAS(cudaStreamGetId, _ptsz);
CUDA_ALIAS(cudaStreamGetFlags, _ptsz);
CUDA_ALIAS(cudaStreamGetDevice, _ptsz);
CUDA_ALIAS(cudaLaunchHostFunc, _ptsz);
CUDA_ALIAS(cudaStreamAddCallback, _ptsz);

}  // namespace treefold::check
