add_library(treefold_check_findings STATIC
  deadlock.cpp divergent_barrier.cpp failed_assertion.cpp findings.cpp history.cpp knowledge.cpp listeners.cpp
  mask_mismatch.cpp order_dependent.cpp ordering.cpp out_of_bounds.cpp race.cpp race_report.cpp race_transfers.cpp
  shuffle_source.cpp unchecked_launch.cpp undefined_use.cpp uninitialized_read.cpp)
target_link_libraries(treefold_check_findings PUBLIC treefold_check_machine)
