// The calls on several ranks. Their messages go through mpi4py, so the module suits whichever MPI that has.
#include "treefold/ranks.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "arguments.hpp"
#include "gil.hpp"

namespace treefold::python {
namespace {

namespace ranks = detail::ranks;

// `link` is a _Link of treefold/mpi.py. The GIL is held while this is made, and released while it is used.
class LinkChannel final : public ranks::Channel {
 public:
  explicit LinkChannel(nb::handle link)
      : link_(link), rank_(nb::cast<int>(link.attr("rank"))), size_(nb::cast<int>(link.attr("size"))) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  std::vector<std::byte> exchange(std::span<const std::byte> message, int to, int from) override {
    const nb::gil_scoped_acquire held;
    const auto answer =
        nb::cast<nb::bytes>(link_.attr("exchange")(nb::bytes(message.data(), message.size()), to, from));
    const auto* first = static_cast<const std::byte*>(answer.data());
    return {first, first + answer.size()};
  }

 private:
  nb::handle link_;
  int rank_;
  int size_;
};

template <class Call>
auto over(nb::handle link, const Call& call) {
  LinkChannel channel(link);
  const WithoutGil released;
  return call(channel);
}

void allreduce(nb::handle link, const Executor& executor, const Array& x, const Array& out,
               std::string_view op, const Axes& axes, const Number& initial, bool skip_nan, double ddof) {
  const ReduceOptions options = {axis_set(axes), scalar_if(initial), skip_nan, ddof};
  over(link, [&](ranks::Channel& channel) {
    ranks::allreduce(channel, executor, x.view(), out.output(), op_named(op), options);
  });
}

void scan(nb::handle link, const Executor& executor, const Array& x, const Array& out, std::string_view op,
          std::optional<std::int64_t> axis, bool exclusive, bool reverse, const Number& initial,
          bool skip_nan) {
  const ScanOptions options = {axis, exclusive, reverse, scalar_if(initial), skip_nan};
  over(link, [&](ranks::Channel& channel) {
    ranks::scan(channel, executor, x.view(), out.output(), op_named(op), options);
  });
}

void dot(nb::handle link, const Executor& executor, const Array& x, const Array& y, const Array& out,
         const Axes& axes) {
  const DotOptions options = {axis_set(axes)};
  over(link, [&](ranks::Channel& channel) {
    ranks::dot(channel, executor, x.view(), y.view(), out.output(), options);
  });
}

std::pair<Accumulator, Accumulator> merge(nb::handle link, const Accumulator& own) {
  const auto [before, whole] =
      over(link, [&](ranks::Channel& channel) { return ranks::merge(channel, own); });
  return {before, whole};
}

// In place of a call that this rank could not start.
void fail(nb::handle link, ErrorKind kind, const std::string& message) {
  over(link, [&](ranks::Channel& channel) { ranks::together(channel, [&] { throw Error(kind, message); }); });
}

}  // namespace

void bind_ranks(nb::module_& module) {
  nb::enum_<ErrorKind>(module, "ErrorKind")
      .value("axis", ErrorKind::axis)
      .value("type", ErrorKind::type)
      .value("bad_value", ErrorKind::value)
      .value("device", ErrorKind::device)
      .value("memory", ErrorKind::memory);
  module.def("ranks_allreduce", &allreduce);
  module.def("ranks_scan", &scan);
  module.def("ranks_dot", &dot);
  module.def("ranks_merge", &merge);
  module.def("ranks_fail", &fail);
}

}  // namespace treefold::python
