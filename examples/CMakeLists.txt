# An example exits with 77 where its device is absent.
function(treefold_add_example source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE treefold::treefold)
  if(TREEFOLD_TESTS)
    add_test(NAME example.${name} COMMAND ${name})
    set_tests_properties(example.${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

treefold_add_example(same_bits.cpp)
treefold_add_example(discounted_returns.cpp)
treefold_add_example(leibniz.cpp)
treefold_add_example(longest_streak.cpp)
treefold_add_example(matvec_256.cpp)

if(TREEFOLD_CLI)
  treefold_add_example(conjugate_gradients.cpp)
  target_link_libraries(conjugate_gradients PRIVATE treefold_files)
  if(TREEFOLD_TESTS)
    # The matrix is not part of the project, so it is looked for when the test runs.
    add_test(NAME example.conjugate_gradients.bcsstk13
      COMMAND sh -c [[file=${TREEFOLD_DATA:-$1}/mtx/bcsstk13.mtx; test -f "$file" || exit 77; exec "$0" "$file"]]
        $<TARGET_FILE:conjugate_gradients> ${PROJECT_SOURCE_DIR}/../shared/data)
    set_tests_properties(example.conjugate_gradients.bcsstk13 PROPERTIES SKIP_RETURN_CODE 77)
    # Between these thousands of small calls, threads that spin would starve each other on a busy machine.
    set_tests_properties(example.conjugate_gradients example.conjugate_gradients.bcsstk13
      PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  endif()
endif()

if(TREEFOLD_MPI)
  add_executable(distributed_cg distributed_cg.cpp)
  target_link_libraries(distributed_cg PRIVATE treefold::mpi)
  if(TREEFOLD_TESTS)
    treefold_add_mpi_tests(example.distributed_cg distributed_cg)
  endif()
endif()

if(TARGET treefold_opencl_bindings)
  treefold_add_example(work_group_sums.cpp)
  target_link_libraries(work_group_sums PRIVATE treefold_opencl_bindings)
endif()

if(TREEFOLD_CUDA)
  treefold_add_example(lanes_by_key.cu)
  # These two run on the CPU if g++ compiles them, and on a GPU as well if nvcc does.
  set_source_files_properties(leibniz.cpp longest_streak.cpp PROPERTIES LANGUAGE CUDA)
endif()
