# The same tests as a user would build them: by g++, and by nvcc, each with its default flags and -march=native, which
# let both fuse a product into a sum. A default stream for each thread must not change the library's.
function(treefold_add_custom_test name source)
  add_executable(treefold_${name} ${source})
  target_link_libraries(treefold_${name} PRIVATE treefold_test_support GTest::gtest_main)
  target_compile_options(treefold_${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND treefold_${name})
endfunction()

treefold_add_custom_test(custom_cxx under_cxx.cpp -O2 -march=native)
set(misfits ${CMAKE_CURRENT_SOURCE_DIR}/misfits.sh)
add_test(NAME misfits.cxx COMMAND ${misfits} misfits.cxx.txt ${CMAKE_CXX_COMPILER} -fsyntax-only -xc++)
if(TREEFOLD_CUDA)
  treefold_add_custom_test(custom_nvcc under_nvcc.cu
    --extended-lambda --default-stream=per-thread -Xcompiler=-O2,-march=native)
  add_test(NAME misfits.nvcc COMMAND ${misfits} misfits.nvcc.txt ${CMAKE_CUDA_COMPILER} --extended-lambda -c -o /dev/null -x cu)
endif()
