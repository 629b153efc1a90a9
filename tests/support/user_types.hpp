// Types and operators such as users write, each awkward in its own way, with seeded values of them.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "support/random.hpp"

namespace treefold::test {

// Three bytes, so no number of them but 16 fills whole vectors.
struct Pixel {
  std::uint8_t channel[3];
};

// Names that the library uses too. If it ever called one of these, the tests would not compile.
Pixel rounded(Pixel) = delete;
Pixel sealed(Pixel) = delete;
Pixel hold(Pixel) = delete;
Pixel choose(bool, Pixel, Pixel) = delete;
Pixel shuffle(Pixel, int, unsigned) = delete;
Pixel read(const Pixel*) = delete;
void replace(Pixel&, const Pixel&) = delete;

// Neither associative nor commutative, and with no identity.
struct Blend {
  TREEFOLD_HOST_DEVICE Pixel operator()(Pixel a, Pixel b) const {
    return {{static_cast<std::uint8_t>(3 * a.channel[1] + b.channel[0] + 1),
             static_cast<std::uint8_t>(a.channel[2] ^ (5 * b.channel[1])),
             static_cast<std::uint8_t>((a.channel[0] >> 1) + 7 * b.channel[2] + a.channel[1])}};
  }
};

// It has no default constructor.
template <int n>
struct Matrix {
  TREEFOLD_HOST_DEVICE explicit Matrix(std::uint32_t diagonal) {
    for (int i = 0; i < n * n; ++i) entry[i] = i % (n + 1) == 0 ? diagonal : 0;
  }
  std::uint32_t entry[n * n];
};

// Exactly associative, but not commutative.
template <int n>
struct MatrixProduct {
  static constexpr bool associative = true;

  [[nodiscard]] TREEFOLD_HOST_DEVICE Matrix<n> identity() const { return Matrix<n>(1); }
  TREEFOLD_HOST_DEVICE Matrix<n> operator()(const Matrix<n>& a, const Matrix<n>& b) const {
    Matrix<n> product(0);
    for (int i = 0; i < n * n; ++i) {
      for (int k = 0; k < n; ++k) product.entry[i] += a.entry[i / n * n + k] * b.entry[k * n + i % n];
    }
    return product;
  }
};

template <class T>
T random_value(Random& random) {
  if constexpr (requires(T matrix) { matrix.entry; }) {
    // Even off the diagonal and odd on it, so that no product of them comes to zero.
    T matrix(1);
    for (std::uint32_t& entry : matrix.entry) entry += 2 * static_cast<std::uint32_t>(random.bits());
    return matrix;
  } else if constexpr (std::is_floating_point_v<T>) {
    const double unit = random.signed_unit();
    return static_cast<T>(unit * static_cast<double>(1 << random.between(0, 15)));
  } else {
    unsigned char bytes[sizeof(T)];
    for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random.bits());
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
  }
}

template <class T>
std::vector<T> random_values(Random& random, std::int64_t count) {
  std::vector<T> values;
  values.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) values.push_back(random_value<T>(random));
  return values;
}

template <class T>
bool same_bits(const T& a, const T& b) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no type here has padding
  return std::memcmp(&a, &b, sizeof(T)) == 0;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

}  // namespace treefold::test
