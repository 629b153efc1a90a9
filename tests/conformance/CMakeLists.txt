add_executable(treefold_conformance
  main.cpp axpby_test.cpp chunks_test.cpp csr_faults_test.cpp digests_test.cpp errors_test.cpp grouping_test.cpp
  harness_test.cpp hash_launch.cpp known_faults_test.cpp large_test.cpp matvec_test.cpp promises_test.cpp
  properties_test.cpp ragged_digests_test.cpp ragged_errors_test.cpp ragged_faults_test.cpp
  ragged_layouts_test.cpp ragged_lengths_test.cpp ragged_promises_test.cpp ragged_types_test.cpp
  rules_test.cpp sanitize_test.cpp shapes_test.cpp statistics_test.cpp tree_test.cpp two_inputs_test.cpp
  types_test.cpp)
target_compile_definitions(treefold_conformance PRIVATE TREEFOLD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(treefold_conformance PRIVATE treefold_test_support)

# Most files only list cases for the support library to run, so optimising them would just slow the build.
target_compile_options(treefold_conformance PRIVATE -O0 -ffp-contract=off)
set_source_files_properties(large_test.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(hash_launch.cpp PROPERTIES COMPILE_OPTIONS -O1)

# Registered by filter, since listing the tests would mean running the program during the build.
function(treefold_add_conformance_test name filter label)
  add_test(NAME conformance.${name} COMMAND treefold_conformance --gtest_filter=${filter})
  set_tests_properties(conformance.${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

treefold_add_conformance_test(common "-*/cpu_*:*/cuda:*/opencl*" conformance)
foreach(target cpu_1_thread cpu_7_threads cpu_baseline cpu_avx2 cuda)
  treefold_add_conformance_test(${target} "*/${target}-Large*" conformance)
endforeach()
foreach(target opencl opencl_limit_1 opencl_limit_7 opencl_limit_64 opencl_limit_256)
  treefold_add_opencl_test(conformance.${target} COMMAND treefold_conformance --gtest_filter=*/${target}-Large*)
  # PoCL then refuses a larger work-group, as a device with that limit would.
  if(target MATCHES "[0-9]+")
    set_property(TEST conformance.${target} APPEND PROPERTY ENVIRONMENT
      POCL_MAX_WORK_GROUP_SIZE=${CMAKE_MATCH_0})
  endif()
endforeach()
# These differ from the limit of 256 only in degree, and each takes PoCL minutes to compile.
set_tests_properties(conformance.opencl_limit_1 conformance.opencl_limit_7 conformance.opencl_limit_64
  PROPERTIES LABELS large)
treefold_add_conformance_test(large "Large*-*/opencl*" large)
