enable_language(C)
find_package(Threads REQUIRED)

add_executable(treefold_c_tests errors_test.c main.c results_test.c support.c)
target_link_libraries(treefold_c_tests PRIVATE treefold::treefold Threads::Threads)
target_compile_options(treefold_c_tests PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
# Linking as C++ brings in that language's flags, such as the sanitizers'.
set_target_properties(treefold_c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)

foreach(device cpu cuda)
  add_test(NAME c_${device} COMMAND treefold_c_tests ${device})
endforeach()
set_tests_properties(c_cuda PROPERTIES SKIP_RETURN_CODE 77)
treefold_add_opencl_test(c_opencl COMMAND treefold_c_tests opencl)
