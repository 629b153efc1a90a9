// Eigen's products, in a file of their own so that they can have compiler flags of their own.
#pragma once

#include <cstdint>

#include "ragged_data.hpp"

namespace treefold::bench {

enum class Major : std::uint8_t { rows, columns };

// T is float or double. Eigen has no threads for this.
template <class T>
void eigen_matvec(const T* matrix, std::int64_t rows, std::int64_t columns, Major major, const T* x, T* y);

void eigen_matvec(const CsrPattern& pattern, const double* values, const double* x, double* y, int threads);

const char* eigen_version();

}  // namespace treefold::bench
