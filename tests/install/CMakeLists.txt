# A user's project, which knows only C++, and C in one folder. check.sh copies it out of the tree.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(TREEFOLD_SOURCE)
  add_subdirectory(${TREEFOLD_SOURCE} treefold)
else()
  find_package(treefold 0.1 REQUIRED COMPONENTS mpi)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE treefold::treefold)

add_executable(consumer_with_fast_math EXCLUDE_FROM_ALL consumer.cpp)
target_link_libraries(consumer_with_fast_math PRIVATE treefold::treefold)
target_compile_options(consumer_with_fast_math PRIVATE -ffast-math)

add_executable(mpi_consumer mpi_consumer.cpp)
target_link_libraries(mpi_consumer PRIVATE treefold::mpi)

add_subdirectory(c)
