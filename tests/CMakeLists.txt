find_package(GTest REQUIRED)

# PoCL would otherwise compile each kernel again for each size of work-group.
function(treefold_add_opencl_test name)
  add_test(NAME ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0 SKIP_RETURN_CODE 77 TIMEOUT 1800 COST 200)
endfunction()

add_subdirectory(support)
add_subdirectory(conformance)
add_subdirectory(unit)
add_subdirectory(c)
add_subdirectory(cpu)
add_subdirectory(custom)
if(TREEFOLD_CUDA)
  add_subdirectory(cuda)
endif()
if(TREEFOLD_OPENCL)
  add_subdirectory(opencl)
endif()
if(TREEFOLD_CLI)
  add_subdirectory(checker)
endif()
