// Warp and block collectives for your own kernels, and a checked launch. Header-only: nothing needs linking.
#pragma once

#include "treefold/collectives/block.cuh"
#include "treefold/collectives/warp.cuh"
#include "treefold/launch.cuh"
