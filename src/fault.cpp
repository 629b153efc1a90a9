#include "treefold/core/fault.hpp"

#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

std::string counted(std::int64_t number, std::string_view noun) {
  return join(number, " ", noun, number == 1 ? "" : "s");
}

std::string describe(const Fault& fault) {
  const auto item = [&](std::string_view array) {
    return join(
        array, "[", fault.index, "] is ",
        fault.dtype == DType::uint64 ? join(static_cast<std::uint64_t>(fault.value)) : join(fault.value));
  };
  const auto outside = [&](std::string_view array, std::string_view noun) {
    return join(item(array), ", but with ", counted(fault.limit, noun),
                fault.limit == 0 ? " there can be none" : join(" it must be from 0 to ", fault.limit - 1));
  };
  switch (fault.kind) {
    case FaultKind::offset_range:
      return join(item("offsets"), ", but with ", counted(fault.limit, "value"), " it must be from 0 to ",
                  fault.limit);
    case FaultKind::offset_order:
      return join(item("offsets"), ", but offsets[", fault.index - 1, "] is ", fault.limit,
                  ", and offsets must not decrease");
    case FaultKind::key:
      return join(outside("keys", "group"), "; set drop_out_of_range to leave such values out");
    case FaultKind::column: return outside("columns", "column");
    default:
      return join("the keys have ", counted(fault.value, "run"), ", but out has room for ", fault.limit);
  }
}

}  // namespace

void throw_fault(const Fault& fault) {
  fail(fault.kind == FaultKind::run_count ? ErrorKind::shape : ErrorKind::value, fault.call, ": ",
       describe(fault));
}

}  // namespace treefold::detail
