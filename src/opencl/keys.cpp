// Turns keys into segments. kernels/find_runs.cl and kernels/sort_keys.cl say how.
#include "keys.hpp"

#include <bit>
#include <utility>

#include "opencl/dispatch.hpp"
#include "opencl/faults.hpp"
#include "temporary.hpp"

namespace treefold::detail::opencl {
namespace {

std::int64_t share_count(const Setting& setting, std::int64_t elements) {
  return std::max<std::int64_t>(divide_up(elements, setting.tuning.key_share), 1);
}

// Replaces each count by the sum of those before it.
void add_up(const Setting& setting, void* counts, DType type, std::int64_t length) {
  Axes along;
  along.push_back({length, {1, 1, 0, 0}});
  run_lines(setting, {Family::sum, Op::sum, counts, type, counts, type},
            plan_lines({}, along, {}, LineOrder::fixed), ScanKind::exclusive);
}

Program& sorting_program(const Setting& setting, DType type) {
  Recipe recipe;
  recipe.line("typedef ", type == DType::int32 ? "uint" : "ulong", " TfIndex;");
  recipe.define("TF_DIGITS", 1 << setting.tuning.digit_bits);
  recipe.include("sort_keys.cl");
  return setting.queue->program(recipe);
}

// One of the two places that the sort moves its elements between.
struct Side {
  Array labels;
  Array cargo;
};

}  // namespace

void find_runs(const Setting& setting, const Backend& backend, const RunSearch& search) {
  Recipe recipe;
  recipe.include("find_runs.cl");
  Program& program = setting.queue->program(recipe);
  const std::int64_t share = setting.tuning.key_share;
  const std::int64_t shares = share_count(setting, search.elements);
  const Array keys = array_of(search.keys);
  const auto held = setting.queue->lock();
  backend.with_temporary(shares * sizeof(std::int64_t), [&](void* counts) {
    setting.for_each(shares, program, "tf_count_runs", keys, search.elements, share, shares, Array{counts});
    add_up(setting, counts, DType::int64, shares);
    setting.for_each(shares, program, "tf_write_runs", keys, search.elements, share, shares, Array{counts},
                     search.room, array_of(search.offsets), search.run_keys.data != nullptr,
                     array_of(search.run_keys),
                     Array{search.count, DType::int64, 1, Access::both, "run_count"}, setting.queue->faults(),
                     number_of(search.call));
  });
}

void sort_keys(const Setting& setting, const Backend& backend, const KeySort& sort) {
  const DType type = sort.offsets.dtype;
  Program& program = sorting_program(setting, type);
  const std::int64_t elements = sort.elements;
  const std::int64_t share = setting.tuning.key_share;
  const std::int64_t shares = share_count(setting, elements);
  const int digit_bits = setting.tuning.digit_bits;
  const std::int64_t passes = divide_up(std::bit_width(static_cast<std::uint64_t>(sort.groups)), digit_bits);
  const bool has_rows = sort.rows != nullptr;
  const Array rows = has_rows ? array_of(sort.rows->offsets) : Array{};
  const std::int64_t row_count = has_rows ? sort.rows->count : 0;
  const Room copy = {elements, size_of(type)};

  build_checks(setting);
  const auto held = setting.queue->lock();
  with_temporaries(
      backend, {copy, copy, copy, {shares << digit_bits, size_of(type)}}, [&](const auto& arrays) {
        // The last pass must leave the cargo in the order.
        Side from = {{arrays[0], type}, array_of(sort.order)};
        Side to = {{arrays[1], type}, {arrays[2], type}};
        if (passes % 2 != 0) std::swap(from, to);
        const Array counts = {arrays[3], type};

        if (has_rows) check_offsets(setting, *sort.rows);
        const bool is_fault = sort.out_of_range != FaultKind::none;
        setting.for_each(elements, program, "tf_label", array_of(sort.keys), elements, sort.groups, is_fault,
                         suspect_shift(setting, elements), setting.queue->faults(), has_rows,
                         has_rows && sort.rows->trusted, rows, row_count, sort.carried != nullptr,
                         Array{sort.carried}, from.labels, from.cargo);
        if (is_fault)
          report_suspect(setting,
                         {sort.call, sort.out_of_range, sort.keys, elements, sort.groups, sort.rows});
        for (std::int64_t pass = 0; pass < passes; ++pass, std::swap(from, to)) {
          const std::int64_t low_bit = pass * digit_bits;
          setting.for_each(shares, program, "tf_count_digits", from.labels, elements, share, shares, low_bit,
                           counts);
          add_up(setting, arrays[3], type, shares << digit_bits);
          setting.for_each(shares, program, "tf_move_by_digit", from.labels, elements, share, shares, low_bit,
                           counts, from.cargo, to.labels, to.cargo);
        }
        setting.for_each(sort.groups + 1, program, "tf_find_groups", from.labels, elements, sort.groups,
                         array_of(sort.offsets));
        if (has_rows) {
          setting.for_each(elements, program, "tf_find_rows", from.labels, elements, sort.groups, from.cargo,
                           rows, row_count, array_of(sort.sorted_rows));
        }
      });
}

}  // namespace treefold::detail::opencl
