// Graphs that are captured from streams. A launch replays the work in the order in which it was captured.
#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

constexpr unsigned move_flag = 1;

// The program's references to it are counted; each graph's is a share of the pointer.
struct UserObject {
  std::shared_ptr<void> object;
  unsigned references;
};

void release(UserObject* object, unsigned count) {
  object->references -= count;
  if (object->references == 0) delete object;
}

}  // namespace

CUDA_CALL Status cudaStreamBeginCapture(void* stream) {
  return serve([&](Runtime& runtime) {
    static std::uint64_t captures = 0;
    Graph*& capture = runtime.streams.of(stream).capture;
    if (capture != nullptr) fail(Status::illegal_state);
    capture = new Graph{.id = ++captures};
  });
}

CUDA_CALL Status cudaStreamEndCapture(void* stream, Graph** graph) {
  return serve([&](Runtime& runtime) {
    result_at(graph) = runtime.streams.of(stream).capture;
    if (*graph == nullptr) fail(Status::illegal_state);
    runtime.streams.end_capture(*graph);
  });
}

// Its later parameters, which differ between toolkits, are for adding nodes by hand.
CUDA_CALL Status cudaStreamGetCaptureInfo(void* stream, int* is_capturing, unsigned long long* id,
                                          Graph** graph) {
  return serve([&](Runtime& runtime) {
    Graph* capture = runtime.streams.of(stream).capture;
    result_at(is_capturing) = capture != nullptr ? 1 : 0;
    if (id != nullptr && capture != nullptr) *id = capture->id;
    if (graph != nullptr) *graph = capture;
  });
}

CUDA_CALL Status cudaStreamIsCapturing(void* stream, int* is_capturing) {
  return cudaStreamGetCaptureInfo(stream, is_capturing, nullptr, nullptr);
}

CUDA_CALL Status cudaThreadExchangeStreamCaptureMode(int* mode) {
  thread_local int current = 0;
  return serve([&](Runtime& /*runtime*/) { std::swap(result_at(mode), current); });
}

CUDA_CALL Status cudaGraphClone(Graph** clone, Graph* graph) {
  return serve([&](Runtime& /*runtime*/) {
    Graph*& result = result_at(clone);
    result = new Graph(result_at(graph));
  });
}
CUDA_CALL Status cudaGraphInstantiate(Graph** executable, Graph* graph) {
  return cudaGraphClone(executable, graph);
}

CUDA_CALL Status cudaGraphLaunch(Graph* graph, void* stream) {
  return serve([&](Runtime& runtime) {
    for (const Work& work : result_at(graph).work)
      if (runtime.sticky_error == Status::success) runtime.streams.enqueue(stream, work);
  });
}

CUDA_CALL Status cudaGraphDestroy(Graph* graph) {
  return serve([&](Runtime& /*runtime*/) { delete &result_at(graph); });
}
CUDA_CALL Status cudaGraphExecDestroy(Graph* graph) { return cudaGraphDestroy(graph); }

CUDA_CALL Status cudaUserObjectCreate(UserObject** object, void* data, void (*destroy)(void*),
                                      unsigned references) {
  return serve([&](Runtime& /*runtime*/) {
    UserObject*& result = result_at(object);
    result = new UserObject{{data, destroy}, references};
  });
}

CUDA_CALL Status cudaUserObjectRelease(UserObject* object, unsigned count) {
  return serve([&](Runtime& /*runtime*/) { release(&result_at(object), count); });
}

CUDA_CALL Status cudaGraphRetainUserObject(Graph* graph, UserObject* object, unsigned count, unsigned flags) {
  return serve([&](Runtime& /*runtime*/) {
    result_at(graph).user_objects.push_back(result_at(object).object);
    if ((flags & move_flag) != 0) release(object, count);
  });
}

CUDA_ALIAS(cudaGraphInstantiate, WithFlags);
CUDA_ALIAS(cudaStreamGetCaptureInfo, _v2);
CUDA_ALIAS(cudaStreamGetCaptureInfo, _v2_ptsz);
CUDA_ALIAS(cudaStreamGetCaptureInfo, _ptsz);
CUDA_ALIAS(cudaStreamBeginCapture, _ptsz);
CUDA_ALIAS(cudaStreamEndCapture, _ptsz);
CUDA_ALIAS(cudaStreamIsCapturing, _ptsz);
CUDA_ALIAS(cudaGraphLaunch, _ptsz);

}  // namespace treefold::check
