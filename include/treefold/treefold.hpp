// Reductions and scans that give the same bits on every device.
#pragma once

#include "treefold/accumulator.hpp"
#include "treefold/buffer.hpp"
#include "treefold/core/convert.hpp"
#include "treefold/core/error.hpp"
#include "treefold/custom.hpp"
#include "treefold/custom_segments.hpp"
#include "treefold/dot.hpp"
#include "treefold/executor.hpp"
#include "treefold/matvec.hpp"
#include "treefold/opencl.hpp"
#include "treefold/recurrence.hpp"
#include "treefold/reduce.hpp"
#include "treefold/scan.hpp"
#include "treefold/segments.hpp"
#include "treefold/transform.hpp"
