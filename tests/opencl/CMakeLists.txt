add_executable(treefold_opencl_tests
  ../conformance/main.cpp collectives_test.cpp contract_test.cpp every_kernel_test.cpp plan_test.cpp queues_test.cpp
  source_test.cpp)
target_link_libraries(treefold_opencl_tests PRIVATE treefold_test_support treefold_opencl_bindings)
target_compile_options(treefold_opencl_tests PRIVATE -O0 -ffp-contract=off)

treefold_add_opencl_test(opencl COMMAND treefold_opencl_tests)
add_test(NAME oclgrind COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh $<TARGET_FILE:treefold_opencl_tests>)
set_tests_properties(oclgrind PROPERTIES SKIP_RETURN_CODE 77 COST 100)
