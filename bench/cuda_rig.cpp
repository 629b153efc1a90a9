#include "cuda_rig.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "treefold/core/number.hpp"

namespace treefold::bench {
namespace {

constexpr std::int64_t gib = std::int64_t{1} << 30;
constexpr std::int64_t pool_bytes = 2 * gib + 4096;
constexpr int rounds = 7;

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

std::byte* new_pinned() {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, pool_bytes));
  return static_cast<std::byte*>(memory);
}

DType out_type(const Work& work) { return work.out.value_or(work.op == Op::argmax ? DType::int64 : work.in); }
Dims out_shape(const Work& work) { return work.scan ? work.shape : reduced_shape(work.shape, work.axes); }
std::int64_t bytes_of(DType type, std::int64_t count) {
  return static_cast<std::int64_t>(size_of(type)) * count;
}

struct InputLayout {
  Dims strides;
  std::int64_t first;  // the element whose indices are all 0
  std::int64_t end;
};

InputLayout layout_of(const Work& work) {
  InputLayout layout = {work.shape, work.in_shift, 1};
  for (int place = work.shape.size() - 1; place >= 0; --place) {
    const int axis = work.memory_order.empty() ? place : static_cast<int>(work.memory_order[place]);
    layout.strides[axis] = layout.end;
    layout.end = layout.end * work.shape[axis] + (place == work.shape.size() - 1 ? work.padding : 0);
  }
  for (const std::int64_t axis : work.flipped) {
    std::int64_t& stride = layout.strides[static_cast<int>(axis)];
    layout.first += stride * (work.shape[static_cast<int>(axis)] - 1);
    stride = -stride;
  }
  layout.end += work.in_shift;
  return layout;
}

void call_treefold(const Executor& executor, const Work& work, const std::uint8_t* in, std::uint8_t* out) {
  const InputLayout layout = layout_of(work);
  const auto from = view(in + bytes_of(work.in, layout.first), work.in, work.shape, layout.strides);
  const auto to = view(out + bytes_of(out_type(work), work.out_shift), out_type(work), out_shape(work));
  AnyConstView second = from;
  second.byte_offset += bytes_of(work.in, element_count(work.shape));
  if (work.two_inputs && work.scan) {
    linear_recurrence(executor, second, from, to, {.axis = work.axes[0], .reverse = work.reverse});
  } else if (work.two_inputs) {
    dot(executor, from, second, to, {.axes = work.axes});
  } else if (work.scan) {
    scan(executor, from, to, work.op,
         {.axis = work.axes.size() == 1 ? std::optional(work.axes[0]) : std::nullopt,
          .reverse = work.reverse,
          .skip_nan = work.skip_nan});
  } else {
    reduce(executor, from, to, work.op, {.axes = work.axes, .skip_nan = work.skip_nan});
  }
}

std::string note_for(const Work& work) {
  std::string note;
  const auto add = [&](bool applies, const std::string& text) {
    note += applies ? (note.empty() ? "" : ", ") + text : "";
  };
  add(out_type(work) != work.in, "into " + std::string(name(out_type(work))));
  add(work.axes.size() > 1, "axes " + to_string(work.axes));
  add(work.skip_nan, "skipping NaN");
  add(work.reverse && work.scan, "reverse");
  add(!work.memory_order.empty(), "in memory " + to_string(work.memory_order));
  add(!work.flipped.empty(), "flipped " + to_string(work.flipped));
  add(work.padding != 0, "padded by " + std::to_string(work.padding));
  add(work.in_shift != 0 || work.out_shift != 0, "shifted " + to_string({work.in_shift, work.out_shift}));
  return note;
}

}  // namespace

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

CudaRig::CudaRig()
    : stream_(new_stream()),
      gpu_(on_cuda(stream_.get())),
      in_(gpu_, {pool_bytes}),
      out_(gpu_, {pool_bytes}),
      cub_temporary_(gpu_, {64 << 20}),
      host_in_(on_cpu(), {pool_bytes}),
      expected_(on_cpu(), {pool_bytes}),
      fetched_(new_pinned()) {
  fill_input(DType::float32);
  copy_rate_ = 2.0 * gib / microseconds(gib, [&](std::int64_t slice) {
                 check(cudaMemcpyAsync(out_.data() + slice, in_.data() + slice, gib, cudaMemcpyDeviceToDevice,
                                       stream_.get()));
               });
}

// Floats lie in (-1, 1), and integers have random bits.
void CudaRig::fill_input(DType type) {
  if (filled_ == type) return;
  detail::visit_dtype(type, [&]<class T>(detail::Tag<T>) {
    auto* values = reinterpret_cast<T*>(host_in_.data());
    constexpr std::int64_t count = pool_bytes / sizeof(T);
#pragma omp parallel for
    for (std::int64_t i = 0; i < count; ++i) {
      std::uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15;
      bits = (bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9;
      if constexpr (std::is_integral_v<T>) {
        values[i] = static_cast<T>(bits >> (std::is_same_v<T, bool> ? 63 : 64 - 8 * sizeof(T)));
      } else {
        values[i] = detail::convert<T>(static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63);
      }
    }
  });
  in_.copy_from_host(host_in_.data(), pool_bytes);
  filled_ = type;
}

// The median of several rounds. Calls rotate through the pools, so that none finds its input in L2.
double CudaRig::microseconds(std::int64_t slice_bytes, const Call& call) const {
  using Event = std::unique_ptr<CUevent_st, Destroy<cudaEventDestroy>>;
  const auto record = [&] {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    Event owned(event);
    check(cudaEventRecord(event, stream_.get()));
    return owned;
  };
  const std::int64_t step = (slice_bytes + 4095) / 4096 * 4096;
  const std::int64_t calls = std::clamp<std::int64_t>(4 * gib / step, 4, 200);
  std::vector<double> times;
  std::int64_t slice = 0;
  const auto call_next = [&] {
    slice = slice + 2 * step <= pool_bytes ? slice + step : 0;
    call(slice);
  };
  for (int round = 0; round < rounds; ++round) {
    call_next();  // warms up, and keeps the GPU busy while the first timed call is queued
    const Event start = record();
    for (std::int64_t i = 0; i < calls; ++i) call_next();
    const Event end = record();
    check(cudaEventSynchronize(end.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
    times.push_back(1e3 * milliseconds / static_cast<double>(calls));
  }
  std::ranges::sort(times);
  return times[rounds / 2];
}

double CudaRig::microseconds(const std::function<void()>& call) const {
  return microseconds(gib, [&](std::int64_t /*slice*/) { call(); });
}

void CudaRig::fetch(std::int64_t first, std::int64_t out_bytes, const PoolCall& call) {
  check(cudaMemsetAsync(out_.data() + first, 0xa5, out_bytes, stream_.get()));
  call(gpu_, in_.data(), out_.data());
  check(
      cudaMemcpyAsync(fetched_.get(), out_.data() + first, out_bytes, cudaMemcpyDeviceToHost, stream_.get()));
  gpu_.wait();
}

bool CudaRig::matches_cpu(std::int64_t first, std::int64_t out_bytes, const PoolCall& call) {
  fetch(first, out_bytes, call);
  call(on_cpu(), host_in_.data(), expected_.data());
  constexpr std::int64_t block = 1 << 20;
  bool same = true;
#pragma omp parallel for reduction(&& : same)
  for (std::int64_t at = 0; at < out_bytes; at += block) {
    same = same && std::memcmp(fetched_.get() + at, expected_.data() + first + at,
                               std::min(block, out_bytes - at)) == 0;
  }
  return same;
}

void CudaRig::measure(Row& row, DType type, std::int64_t results, const PoolCall& call) {
  fill_input(type);
  result_type_ = type;
  results_ = results;
  row.dtype = name(type);
  row.correct = matches_cpu(0, bytes_of(type, results), call);
  row.times.emplace_back("treefold", microseconds([&] { call(gpu_, in_.data(), out_.data()); }));
  row.times.emplace_back("floor", static_cast<double>(row.bytes) / copy_rate_);
}

void CudaRig::require_close(const std::string& name, const Row& row, const PoolCall& call) {
  fetch(0, bytes_of(result_type_, results_), call);
  double largest = 0;
  double error = 0;
  const auto size = static_cast<std::int64_t>(size_of(result_type_));
#pragma omp parallel for reduction(max : largest, error)
  for (std::int64_t i = 0; i < results_; ++i) {
    const auto expected = detail::read_as<double>(expected_.data() + i * size, result_type_);
    const double difference =
        std::abs(detail::read_as<double>(fetched_.get() + i * size, result_type_) - expected);
    largest = std::max(largest, std::abs(expected));
    error = std::max(error, std::isnan(difference) ? HUGE_VAL : difference);
  }
  if (error > largest / 100)
    throw std::runtime_error(name + " gave other results for " + row.note + " " + to_string(Dims(row.shape)));
}

void CudaRig::measure_peer(Row& row, const std::string& name, const PoolCall& call) {
  require_close(name, row, call);
  row.times.emplace_back(name, microseconds([&] { call(gpu_, in_.data(), out_.data()); }));
}

CubCall CudaRig::cub_call(const Work& work, std::int64_t slice) {
  return {work.scan,
          work.op,
          work.in,
          out_type(work),
          in_.data() + slice,
          out_.data() + slice,
          static_cast<int>(element_count(work.shape)),
          cub_temporary_.data(),
          cub_temporary_.size_bytes(),
          stream_.get()};
}

void CudaRig::measure_flat_peer(Row& row, const std::string& name, const Work& work,
                                cudaError_t (*peer)(CubCall)) {
  const auto call = [&](std::int64_t slice) { check(peer(cub_call(work, slice))); };
  result_type_ = out_type(work);
  results_ = element_count(out_shape(work));
  require_close(name, row,
                [&](const Executor& /*gpu*/, const std::uint8_t* /*in*/, std::uint8_t* /*out*/) { call(0); });
  row.times.emplace_back(name, microseconds(bytes_of(work.in, element_count(work.shape)), call));
}

Row CudaRig::measure(const std::string& group, const Work& work) {
  fill_input(work.in);
  const std::int64_t count = element_count(work.shape);
  const std::int64_t in_bytes = bytes_of(work.in, work.two_inputs ? 2 * count : count);
  const std::int64_t out_bytes = bytes_of(out_type(work), element_count(out_shape(work)));
  const std::int64_t slice_bytes =
      std::max(bytes_of(work.in, layout_of(work).end + (work.two_inputs ? count : 0)),
               out_bytes + bytes_of(out_type(work), work.out_shift));
  if (slice_bytes > pool_bytes)
    throw std::runtime_error("shape " + to_string(work.shape) + " does not fit the pools");

  Row row = {.group = group,
             .call = work.scan ? "scan" : "reduce",
             .op = work.two_inputs ? (work.scan ? "recurrence" : "dot") : std::string(name(work.op)),
             .dtype = std::string(name(work.in)),
             .shape = {work.shape.begin(), work.shape.end()},
             .axis = static_cast<int>(work.axes[0]),
             .note = note_for(work),
             .bytes = in_bytes + out_bytes,
             .correct = matches_cpu(bytes_of(out_type(work), work.out_shift), out_bytes,
                                    [&](const Executor& executor, const std::uint8_t* in, std::uint8_t* out) {
                                      call_treefold(executor, work, in, out);
                                    })};
  row.times.emplace_back("treefold", microseconds(slice_bytes, [&](std::int64_t slice) {
                           call_treefold(gpu_, work, in_.data() + slice, out_.data() + slice);
                         }));
  row.times.emplace_back("floor", static_cast<double>(row.bytes) / copy_rate_);

  const auto call_cub = [&](std::int64_t slice) { return run_cub(cub_call(work, slice)); };
  const bool flat = work.shape.size() == 1 && !work.reverse && work.in_shift == 0 && work.out_shift == 0 &&
                    !work.two_inputs && !work.skip_nan && work.flipped.empty();
  if (flat && call_cub(0) != cudaErrorNotSupported) {
    row.times.emplace_back("CUB",
                           microseconds(slice_bytes, [&](std::int64_t slice) { check(call_cub(slice)); }));
  }
  return row;
}

}  // namespace treefold::bench
