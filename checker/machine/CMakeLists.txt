add_library(treefold_check_machine STATIC
  block.cpp decoder.cpp grid.cpp layout.cpp machine.cpp memory.cpp module.cpp packing.cpp region.cpp sites.cpp
  steering.cpp uses.cpp warp.cpp
  instructions/addressing.cpp instructions/async_copy.cpp instructions/atomic.cpp instructions/barrier.cpp
  instructions/built_in.cpp instructions/collective.cpp instructions/compute.cpp instructions/control.cpp
  instructions/exchange.cpp instructions/families.cpp instructions/load_store.cpp instructions/phased_barrier.cpp
  instructions/print_format.cpp instructions/special.cpp)
target_link_libraries(treefold_check_machine PUBLIC treefold_check_arithmetic treefold_check_ptx treefold_check_report)
