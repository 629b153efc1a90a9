find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(treefold PRIVATE OpenMP::OpenMP_CXX)

set(kernels
  kernels/sum.cpp kernels/sum_scan.cpp kernels/product.cpp kernels/extremum.cpp kernels/arg_extremum.cpp
  kernels/truth.cpp kernels/norm.cpp kernels/log_sum_exp.cpp kernels/counted.cpp kernels/recurrence.cpp
  kernels/conversions.cpp kernels/axpby.cpp)
target_sources(treefold PRIVATE
  backend.cpp find_runs.cpp parallel.cpp plan.cpp processor.cpp scratch.cpp segment_plan.cpp sort_keys.cpp transpose.cpp
  ${kernels})

# The kernels run with every trap masked. Knowing that, the compiler can vectorise a choice between two results.
set_source_files_properties(kernels/norm.cpp kernels/log_sum_exp.cpp DIRECTORY . .. PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# Some kernels once more. kernels/build.hpp says why an instruction set takes macros and no compiler flag.
function(add_kernels name macros)
  add_library(${name} OBJECT ${ARGN})
  target_compile_definitions(${name} PRIVATE ${macros})
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_sources(treefold PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_kernels(treefold_cpu_avx2 TREEFOLD_CPU_AVX2 ${kernels})
  add_kernels(treefold_cpu_avx512 "TREEFOLD_CPU_AVX2;TREEFOLD_CPU_AVX512"
    kernels/sum_scan.cpp kernels/recurrence.cpp kernels/conversions.cpp)
  target_compile_definitions(treefold PRIVATE TREEFOLD_HAS_AVX_KERNELS)
endif()
