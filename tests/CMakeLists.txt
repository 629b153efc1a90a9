find_package(GTest REQUIRED)

add_subdirectory(support)
add_subdirectory(conformance)
add_subdirectory(unit)
add_subdirectory(cpu)
if(TREEFOLD_CUDA)
  add_subdirectory(cuda)
endif()
