find_package(Threads REQUIRED)
target_sources(treefold_commands PRIVATE
  arrangement.cpp box.cpp estimate.cpp options.cpp plan.cpp problem.cpp progress_bar.cpp reader.cpp resources.cpp
  ring.cpp schedule.cpp stream.cpp stored_array.cpp team.cpp worker.cpp writer.cpp)
target_link_libraries(treefold_commands PRIVATE Threads::Threads)
if(TREEFOLD_MPI)
  target_sources(treefold_commands PRIVATE mpi.cpp)
  target_link_libraries(treefold_commands PRIVATE treefold::mpi)
else()
  target_sources(treefold_commands PRIVATE mpi_absent.cpp)
endif()
