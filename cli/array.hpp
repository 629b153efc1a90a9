// Arrays as files hold them, and their trips to and from a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "treefold/treefold.hpp"

namespace treefold::cli {

using ColumnNames = std::vector<std::string>;

enum class Layout { row_major, column_major };

Dims dense_strides(const Dims& shape, Layout layout);

// A dense array in either layout. A column-major one is never rearranged: its view has other strides.
struct Array {
  AnyBuffer storage;
  Layout layout = Layout::row_major;
  ColumnNames columns = {};  // of a table that has a header

  [[nodiscard]] AnyConstView view() const;
};

// "float32 (1027, 3)".
std::string describe(DType type, const Dims& shape);

// Throws if the size does not fit 63 bits.
std::size_t size_in_bytes(DType type, const Dims& shape);

// In bytes. It is the largest number there is if the system will not say.
std::int64_t machine_memory();

// Refuses what is larger than this machine's memory. The system might grant that, and kill the process later.
void check_fits_in_memory(std::string_view what, double bytes);

// Checks that first.
AnyBuffer allocate_on_host(DType type, const Dims& shape);

std::string_view bytes_of(const AnyBuffer& on_host);

// 64-bit FNV-1a, in hexadecimal.
std::string digest(std::string_view bytes);

AnyBuffer copy_to_device(const Executor& executor, const AnyBuffer& on_host);
Array copy_to_device(const Executor& executor, const Array& on_host);
AnyBuffer copy_to_host(const AnyBuffer& on_device);

}  // namespace treefold::cli
