// Copying and filling memory. Every form is a number of rows.
#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

struct Strided {
  const void* start;
  std::size_t pitch = 0;
};

struct Order {
  std::string_view call;
  Strided to;
  Strided from;  // null for a fill
  std::size_t width;
  std::size_t height = 1;
  CopyKind kind = CopyKind::inferred;
  std::optional<std::uint8_t> fill{};
  std::optional<void*> stream{};  // if the call is asynchronous
};

// Pageable host memory has no region.
struct Side {
  Region* region;
  std::uint64_t offset;
  std::uint8_t* bytes;
  std::size_t pitch;

  [[nodiscard]] bool is_on_host() const { return region == nullptr || region->host_reaches(); }
};

Side side_of(Runtime& runtime, const Order& order, const Strided& rows, bool must_be_on_device,
             const Trace& where) {
  const auto address = reinterpret_cast<std::uint64_t>(rows.start);
  const Memory& memory = runtime.machine.memory;
  if (order.height > 1 && rows.pitch < order.width) fail(Status::invalid_pitch_value);
  const std::size_t span = (order.height - 1) * rows.pitch + order.width;
  Region* region = memory.find(address);
  if (region != nullptr && region->holds(address, span))
    return {region, address - region->base(), region->data() + (address - region->base()), rows.pitch};
  const Region* near = region != nullptr ? region : memory.nearest(address);
  if (near != nullptr && (near == region || !near->host_reaches()) && !memory.is_adopted(*near)) {
    runtime.machine.announce(
        &Listener::transfer_strayed,
        StrayTransfer{order.call, where, near, static_cast<std::int64_t>(address - near->base()),
                      static_cast<std::int64_t>(span)});
    fail(Status::invalid_value);
  }
  if (must_be_on_device)
    runtime.machine.announce(&Listener::transfer_strayed, StrayTransfer{order.call, where, nullptr, 0, 0});
  if (address == 0 || must_be_on_device) fail(Status::invalid_value);
  return {nullptr, 0, std::bit_cast<std::uint8_t*>(address), rows.pitch};
}

void move_row(Runtime& runtime, const Order& order, const Side& to, const Side& from, std::size_t row,
              const Trace& where) {
  const auto bytes = static_cast<std::int64_t>(order.width);
  const std::uint64_t source = from.offset + row * from.pitch;
  if (!from.is_on_host() && to.is_on_host()) runtime.hand_to_host(*from.region, source, bytes, where);
  if (from.region != nullptr && to.region != nullptr)
    return to.region->copy_from(*from.region, source, to.offset + row * to.pitch, bytes);
  if (order.fill) {
    std::memset(to.bytes + row * to.pitch, *order.fill, order.width);
  } else {
    std::memmove(to.bytes + row * to.pitch, from.bytes + row * from.pitch, order.width);
  }
  if (to.region != nullptr) to.region->define(to.offset + row * to.pitch, bytes);
}

void carry_out(Runtime& runtime, Stream& stream, const Order& order, const Trace& where) {
  const bool to_device =
      order.fill || order.kind == CopyKind::host_to_device || order.kind == CopyKind::device_to_device;
  const bool from_device = order.kind == CopyKind::device_to_host || order.kind == CopyKind::device_to_device;
  const Side to = side_of(runtime, order, order.to, to_device, where);
  const Side from = order.fill ? Side{} : side_of(runtime, order, order.from, from_device, where);
  const Operation& operation =
      runtime.machine.begin({.name = order.call, .where = where, .stream = stream.index});
  Precedence precedence = runtime.streams.place(stream, operation, false);
  for (std::size_t row = 0; row < order.height; ++row) {
    for (const Side* side : {&from, &to}) {
      if (side->region == nullptr) continue;
      runtime.machine.announce(
          &Listener::transferred,
          Transfer{operation, precedence, *side->region, side->offset + row * side->pitch,
                   static_cast<std::int64_t>(order.width), side == &to});
      precedence.all_are_over = false;
    }
    move_row(runtime, order, to, from, row, where);
  }
  // Even the plain calls do not wait if they stay on the device. One from pageable memory may return a little
  // early too, but programs take it to be over, and so does this.
  const bool involves_host = to.is_on_host() || (!order.fill && from.is_on_host());
  if (order.stream ? to.region == nullptr : involves_host) runtime.streams.finish(stream.clock);
}

Status transfer(const Order& order) {
  return serve([&](Runtime& runtime) {
    if (order.kind < CopyKind::host_to_host || order.kind > CopyKind::inferred)
      fail(Status::invalid_memcpy_direction);
    if (order.width == 0 || order.height == 0) return;
    runtime.streams.enqueue(order.stream.value_or(nullptr),
                            [&runtime, order, where = host_trace()](Stream& stream) {
                              carry_out(runtime, stream, order, where);
                            });
  });
}

// The variable is one side of the order.
Status transfer_symbol(const void* symbol, std::size_t offset, Strided Order::* side, Order order) {
  const Status status = serve([&](Runtime& runtime) {
    (order.*side).start = std::bit_cast<const void*>(runtime.symbols.variable(symbol).base() + offset);
  });
  return status == Status::success ? transfer(order) : status;
}

}  // namespace

CUDA_CALL Status cudaMemcpy(void* to, const void* from, std::size_t bytes, CopyKind kind) {
  return transfer({__func__, {to}, {from}, bytes, 1, kind});
}

CUDA_CALL Status cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, CopyKind kind, void* stream) {
  return transfer({__func__, {to}, {from}, bytes, 1, kind, {}, stream});
}

CUDA_CALL Status cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, CopyKind kind) {
  return transfer({__func__, {to, to_pitch}, {from, from_pitch}, width, height, kind});
}

CUDA_CALL Status cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                   std::size_t width, std::size_t height, CopyKind kind, void* stream) {
  return transfer({__func__, {to, to_pitch}, {from, from_pitch}, width, height, kind, {}, stream});
}

CUDA_CALL Status cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                                    std::size_t offset, CopyKind kind) {
  return transfer_symbol(symbol, offset, &Order::to, {__func__, {}, {from}, bytes, 1, kind});
}

CUDA_CALL Status cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                         std::size_t offset, CopyKind kind, void* stream) {
  return transfer_symbol(symbol, offset, &Order::to, {__func__, {}, {from}, bytes, 1, kind, {}, stream});
}

CUDA_CALL Status cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                                      CopyKind kind) {
  return transfer_symbol(symbol, offset, &Order::from, {__func__, {to}, {}, bytes, 1, kind});
}

CUDA_CALL Status cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                           std::size_t offset, CopyKind kind, void* stream) {
  return transfer_symbol(symbol, offset, &Order::from, {__func__, {to}, {}, bytes, 1, kind, {}, stream});
}

CUDA_CALL Status cudaMemset(void* to, int value, std::size_t bytes) {
  return transfer({__func__, {to}, {}, bytes, 1, CopyKind::inferred, static_cast<std::uint8_t>(value)});
}

CUDA_CALL Status cudaMemsetAsync(void* to, int value, std::size_t bytes, void* stream) {
  return transfer(
      {__func__, {to}, {}, bytes, 1, CopyKind::inferred, static_cast<std::uint8_t>(value), stream});
}

CUDA_CALL Status cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width, std::size_t height) {
  return transfer(
      {__func__, {to, pitch}, {}, width, height, CopyKind::inferred, static_cast<std::uint8_t>(value)});
}

CUDA_CALL Status cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                                   std::size_t height, void* stream) {
  return transfer({__func__,
                   {to, pitch},
                   {},
                   width,
                   height,
                   CopyKind::inferred,
                   static_cast<std::uint8_t>(value),
                   stream});
}

CUDA_ALIAS(cudaMemcpy, _ptds);
CUDA_ALIAS(cudaMemcpy2D, _ptds);
CUDA_ALIAS(cudaMemcpyToSymbol, _ptds);
CUDA_ALIAS(cudaMemcpyFromSymbol, _ptds);
CUDA_ALIAS(cudaMemset, _ptds);
CUDA_ALIAS(cudaMemset2D, _ptds);
CUDA_ALIAS(cudaMemcpyAsync, _ptsz);
CUDA_ALIAS(cudaMemcpy2DAsync, _ptsz);
CUDA_ALIAS(cudaMemcpyToSymbolAsync, _ptsz);
CUDA_ALIAS(cudaMemcpyFromSymbolAsync, _ptsz);
CUDA_ALIAS(cudaMemsetAsync, _ptsz);
CUDA_ALIAS(cudaMemset2DAsync, _ptsz);

}  // namespace treefold::check
