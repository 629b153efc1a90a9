// The CPU back end's entry points, for any task.
//
//   run_lines.hpp, run_segments.hpp   plan a call and share it among threads
//   plan.hpp                          groups lines into panels, and picks a strategy and a split
//   segment_plan.hpp                  divides ragged lines into equal work
//   walker.hpp                        walks a piece of a panel, tile by tile, keeping its totals.hpp
//   segment_walker.hpp                does the same for a segment, or takes short ones as a batch.hpp
//   transfer.hpp, convert.hpp         make each tile contiguous and of the operator's own type
//   transpose.hpp                     turns a tile that lies the other way round
//   segment_source.hpp                finds elements through an order or through columns
//   reduce_run.hpp, scan_run.hpp      kernels with vectors along a line
//   rows.hpp                          kernels with vectors across lines
//   packs.hpp, vectors.hpp            the operator on vectors
#pragma once

#include "treefold/cpu/run_lines.hpp"
#include "treefold/cpu/run_segments.hpp"
