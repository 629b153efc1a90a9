find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(treefold PRIVATE OpenMP::OpenMP_CXX)

set(kernels
  kernels/sum.cpp kernels/product.cpp kernels/extremum.cpp kernels/arg_extremum.cpp kernels/truth.cpp
  kernels/norm.cpp kernels/log_sum_exp.cpp kernels/counted.cpp kernels/recurrence.cpp kernels/conversions.cpp
  kernels/axpby.cpp)
target_sources(treefold PRIVATE
  backend.cpp find_runs.cpp parallel.cpp plan.cpp processor.cpp scratch.cpp segment_plan.cpp sort_keys.cpp ${kernels})

# The kernels run with every trap masked. Knowing that, the compiler can vectorise a choice between two results.
set_source_files_properties(kernels/norm.cpp kernels/log_sum_exp.cpp DIRECTORY . .. PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# The kernels once more, for AVX2. kernels/build.hpp says why that takes a macro and no compiler flag.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_library(treefold_cpu_avx2 OBJECT ${kernels})
  target_compile_definitions(treefold_cpu_avx2 PRIVATE TREEFOLD_CPU_AVX2)
  target_compile_features(treefold_cpu_avx2 PRIVATE cxx_std_20)
  target_compile_options(treefold_cpu_avx2 PRIVATE -ffp-contract=off)
  target_include_directories(treefold_cpu_avx2 PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(treefold_cpu_avx2 PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_sources(treefold PRIVATE $<TARGET_OBJECTS:treefold_cpu_avx2>)
  target_compile_definitions(treefold PRIVATE TREEFOLD_HAS_AVX2_KERNELS)
endif()
