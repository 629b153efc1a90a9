// Launching kernels, and asking about them.
#include <cfenv>

#include "report/text.hpp"
#include "runtime/limits.hpp"
#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

// Of <<<...>>>, whose arguments may launch kernels of their own.
struct Chevrons {
  LaunchConfiguration launch;
  Trace where;
};
thread_local std::vector<Chevrons> pushed;
thread_local Trace popped;

struct Manner {
  bool cooperative = false;
  bool may_start_early = false;
  bool returns_status = true;  // to the program's own code
};

// The program may have changed it, as -ffast-math does.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

std::vector<std::uint8_t> parameters_of(const Kernel& kernel, void* const* arguments) {
  std::vector<std::uint8_t> bytes;
  for (const Piece& piece : kernel.routine->formals.arguments) {
    if (arguments == nullptr) fail(Status::invalid_value);
    bytes.resize(static_cast<std::size_t>(piece.offset + piece.bytes));
    std::copy_n(static_cast<const std::uint8_t*>(*arguments++), piece.bytes, bytes.begin() + piece.offset);
  }
  return bytes;
}

void run(Runtime& runtime, Stream& stream, const Kernel& kernel, const LaunchRequest& request,
         bool may_start_early) {
  Operation operation = request.operation;
  operation.stream = stream.index;
  const Operation& launch = runtime.machine.begin(std::move(operation));
  const DefaultFloatingPoint environment;
  runtime.running = &kernel;
  runtime.note_launch(kernel, launch.where);
  try {
    runtime.grid.run(request, launch, runtime.streams.place(stream, launch, may_start_early));
  } catch (const Trap& trap) {
    runtime.sticky_error = trap.is_assertion ? Status::assertion : Status::launch_failure;
    runtime.host_has_results = true;
    runtime.streams.finish_all();  // no wait can succeed now
  }
  if (!std::exchange(runtime.machine.lets_next_start, false)) stream.before_last_kernel.reset();
  runtime.running = nullptr;
  runtime.machine.pulse();
}

Manner with_attributes(Manner manner, const Kernel& kernel, const LaunchConfiguration& launch) {
  bool needs_cluster = kernel.routine->function->needs_cluster;
  for (const LaunchAttribute& attribute : std::span(launch.attributes, launch.attribute_count)) {
    const auto& value = attribute.value;
    if (attribute.name == LaunchAttribute::Name::cooperative) manner.cooperative = value[0] != 0;
    if (attribute.name == LaunchAttribute::Name::programmatic_serialization)
      manner.may_start_early = value[0] != 0;
    if (attribute.name == LaunchAttribute::Name::cluster_dimension)
      needs_cluster = value[0] * value[1] * value[2] > 1;
  }
  if (needs_cluster) throw Stop{{}, "the kernel runs in clusters of blocks, which the checker does not have"};
  return manner;
}

Status launch_kernel(const void* function, const LaunchConfiguration& launch, void* const* arguments,
                     Trace where, Manner manner) {
  return serve([&](Runtime& runtime) {
    const Card& card = runtime.settings.card;
    const Kernel& kernel = runtime.symbols.kernel(function);
    manner = with_attributes(manner, kernel, launch);
    auto refusal = refusal_of(card, kernel, launch, manner.cooperative);
    if (!runtime.streams.has(launch.stream))
      refusal = {Status::invalid_resource_handle, "its stream was destroyed, or never made",
                 "use a stream that exists"};
    if (refusal) {
      runtime.note_refusal(kernel,
                           {where, join("this launch fails with ", name_of(refusal->status),
                                        ", so its kernel never ran: ", refusal->why)},
                           manner.returns_status);
      if (!manner.returns_status)
        runtime.machine.announce(
            &Listener::launch_refused,
            RefusedLaunch{kernel.name, where, name_of(refusal->status), refusal->why, refusal->mend});
      fail(refusal->status);
    }
    // A graph's branches are run one after another, which makes neighbours of kernels that were not.
    const bool early = manner.may_start_early && runtime.streams.of(launch.stream).capture == nullptr;
    LaunchRequest request = {{kernel.name, true, std::move(where), launch.grid, launch.block},
                             *kernel.routine,
                             parameters_of(kernel, arguments),
                             kernel.static_shared_bytes,
                             static_cast<std::int64_t>(launch.dynamic_shared_bytes),
                             resident_blocks(card, kernel, launch),
                             manner.cooperative};
    runtime.streams.enqueue(launch.stream,
                            [&runtime, &kernel, early, request = std::move(request)](Stream& stream) {
                              run(runtime, stream, kernel, request, early);
                            });
  });
}

}  // namespace

CUDA_CALL unsigned __cudaPushCallConfiguration(Extent grid, Extent block, std::size_t shared_bytes,
                                               void* stream) {
  pushed.push_back({{grid, block, shared_bytes, stream, nullptr, 0}, host_trace()});
  return 0;
}

CUDA_CALL Status __cudaPopCallConfiguration(Extent* grid, Extent* block, std::size_t* shared_bytes,
                                            void** stream) {
  if (pushed.empty()) return last_error = Status::invalid_configuration;
  const LaunchConfiguration& launch = pushed.back().launch;
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(launch.grid, launch.block, launch.dynamic_shared_bytes, launch.stream);
  popped = std::move(pushed.back().where);
  pushed.pop_back();
  return Status::success;
}

CUDA_CALL Status __cudaLaunchKernel(const void* function, Extent grid, Extent block, void** arguments,
                                    std::size_t shared_bytes, void* stream) {
  return launch_kernel(function, {grid, block, shared_bytes, stream, nullptr, 0}, arguments,
                       std::exchange(popped, {}), {.returns_status = false});
}

// Before CUDA 13, <<<...>>> comes here too.
CUDA_CALL Status cudaLaunchKernel(const void* function, Extent grid, Extent block, void** arguments,
                                  std::size_t shared_bytes, void* stream) {
  if (!popped.addresses.empty())
    return __cudaLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
  return launch_kernel(function, {grid, block, shared_bytes, stream, nullptr, 0}, arguments, host_trace(),
                       {});
}

CUDA_CALL Status cudaLaunchCooperativeKernel(const void* function, Extent grid, Extent block,
                                             void** arguments, std::size_t shared_bytes, void* stream) {
  return launch_kernel(function, {grid, block, shared_bytes, stream, nullptr, 0}, arguments, host_trace(),
                       {.cooperative = true});
}

CUDA_CALL Status cudaLaunchKernelExC(const LaunchConfiguration* launch, const void* function,
                                     void** arguments) {
  return launch_kernel(function, *launch, arguments, host_trace(), {});
}

CUDA_CALL Status cudaFuncGetAttributes(FunctionAttributes* attributes, const void* function) {
  return serve([&](Runtime& runtime) {
    const Kernel& kernel = runtime.symbols.kernel(function);
    const int architecture = kernel.routine->module->syntax().architecture;
    result_at(attributes) = {static_cast<std::size_t>(kernel.static_shared_bytes),
                             0,
                             0,
                             static_cast<int>(most_threads(runtime.settings.card, kernel)),
                             kernel.registers,
                             architecture,
                             architecture,
                             0,
                             static_cast<int>(kernel.most_dynamic_shared_bytes),
                             -1,
                             {}};
  });
}

CUDA_CALL Status cudaFuncSetAttribute(const void* function, int attribute, int value) {
  return serve([&](Runtime& runtime) {
    Kernel& kernel = runtime.symbols.kernel(function);
    if (attribute != most_dynamic_shared_attribute) return;
    if (value < 0 || value + kernel.counted_shared_bytes > runtime.settings.card.shared_per_block_opt_in)
      fail(Status::invalid_value);
    kernel.most_dynamic_shared_bytes = value;
  });
}

CUDA_CALL Status cudaFuncGetName(const char** name, const void* function) {
  return serve([&](Runtime& runtime) { result_at(name) = runtime.symbols.kernel(function).symbol; });
}

CUDA_CALL Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                               std::size_t shared_bytes) {
  return serve([&](Runtime& runtime) {
    result_at(blocks) =
        static_cast<int>(blocks_per_multiprocessor(runtime.settings.card, runtime.symbols.kernel(function),
                                                   threads, static_cast<std::int64_t>(shared_bytes)));
  });
}

CUDA_ALIAS(cudaOccupancyMaxActiveBlocksPerMultiprocessor, WithFlags);
CUDA_ALIAS(__cudaLaunchKernel, _ptsz);
CUDA_ALIAS(cudaLaunchKernel, _ptsz);
CUDA_ALIAS(cudaLaunchCooperativeKernel, _ptsz);
CUDA_ALIAS(cudaLaunchKernelExC, _ptsz);

}  // namespace treefold::check
