#include "report/card.hpp"

#include <stdexcept>

#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::int64_t kibi = 1024;
constexpr std::int64_t multiprocessors = 4;

// Registers and shared memory are in units of 1024.
struct Row {
  int architecture;
  int registers_per_block;
  int shared_per_block_opt_in;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
  int registers_per_multiprocessor;
  int shared_per_multiprocessor;
  int most_multiprocessors;
};

// NVIDIA's "technical specifications per compute capability", and one large card of each architecture.
// clang-format off
constexpr Row rows[] = {
    { 13, 16,  16, 1024,  8,  16,  16,  30},  // Tesla C1060
    { 20, 32,  48, 1536,  8,  32,  48,  16},  // Tesla M2090
    { 21, 32,  48, 1536,  8,  32,  48,   8},  // GTX 560 Ti
    { 30, 64,  48, 2048, 16,  64,  48,   8},  // GTX 680
    { 32, 32,  48, 2048, 16,  64,  48,   1},  // Tegra K1
    { 35, 64,  48, 2048, 16,  64,  48,  15},  // K40
    { 37, 64,  48, 2048, 16, 128, 112,  13},  // K80
    { 50, 64,  48, 2048, 32,  64,  64,   5},  // GTX 750 Ti
    { 52, 64,  48, 2048, 32,  64,  96,  24},  // M40
    { 53, 32,  48, 2048, 32,  64,  64,   2},  // Tegra X1
    { 60, 64,  48, 2048, 32,  64,  64,  56},  // P100
    { 61, 64,  48, 2048, 32,  64,  96,  30},  // P40
    { 62, 32,  48, 2048, 32,  64,  64,   2},  // Tegra X2
    { 70, 64,  96, 2048, 32,  64,  96,  80},  // V100
    { 72, 64,  96, 2048, 32,  64,  96,   8},  // Xavier
    { 75, 64,  64, 1024, 16,  64,  64,  72},  // Titan RTX
    { 80, 64, 163, 2048, 32,  64, 164, 108},  // A100
    { 86, 64,  99, 1536, 16,  64, 100,  84},  // A40
    { 87, 64, 163, 1536, 16,  64, 164,  16},  // Orin
    { 88, 64,  99, 1536, 16,  64, 100,  12},
    { 89, 64,  99, 1536, 24,  64, 100, 142},  // L40
    { 90, 64, 227, 2048, 32,  64, 228, 132},  // H100
    {100, 64, 227, 2048, 32,  64, 228, 148},  // B200
    {101, 64, 227, 1536, 24,  64, 228,  20},  // Thor, until CUDA 13
    {103, 64, 227, 2048, 32,  64, 228, 160},  // B300
    {110, 64, 227, 1536, 24,  64, 228,  20},  // Thor
    {120, 64,  99, 1536, 24,  64, 100, 188},  // RTX PRO 6000
    {121, 64,  99, 1536, 24,  64, 100,  48},  // GB10
};
// clang-format on

Card card_of(const Row& row) {
  return {
      .architecture = row.architecture,
      .threads_per_block = row.architecture < 20 ? 512 : 1024,
      .registers_per_block = row.registers_per_block * kibi,
      .shared_per_block = (row.architecture < 20 ? 16 : 48) * kibi,
      .shared_per_block_opt_in = row.shared_per_block_opt_in * kibi,
      .grid_x = row.architecture < 30 ? 65'535 : 2'147'483'647,
      .threads_per_multiprocessor = row.threads_per_multiprocessor,
      .blocks_per_multiprocessor = row.blocks_per_multiprocessor,
      .registers_per_multiprocessor = row.registers_per_multiprocessor * kibi,
      .shared_per_multiprocessor = row.shared_per_multiprocessor * kibi,
      .multiprocessors = multiprocessors,
      // A grid that is sized by the count that programs are told must fit.
      .most_multiprocessors =
          row.most_multiprocessors < multiprocessors ? multiprocessors : row.most_multiprocessors,
  };
}

}  // namespace

Card card_for(int architecture) {
  std::string known;
  for (const Row& row : rows) {
    if (row.architecture == architecture) return card_of(row);
    known += join(known.empty() ? "" : ", ", "sm_", row.architecture);
  }
  throw std::runtime_error(join("the architecture sm_", architecture, " is unknown; use one of ", known));
}

}  // namespace treefold::check
