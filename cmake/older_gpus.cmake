# A development build targets one architecture. This target compiles the sums, which use every kernel, for the
# oldest two as well, to catch a newer instruction that has lost its guard.
add_library(treefold_older_gpus OBJECT EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/src/cuda/sum.cu ${PROJECT_SOURCE_DIR}/src/cuda/segments/sums.cu
  ${PROJECT_SOURCE_DIR}/src/cuda/segments/sparse.cu)
set_property(TARGET treefold_older_gpus PROPERTY CUDA_ARCHITECTURES 75-real 80-real)
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
  set_property(TARGET treefold_older_gpus PROPERTY ${property} $<TARGET_PROPERTY:treefold,${property}>)
endforeach()
set_property(TARGET treefold_older_gpus APPEND PROPERTY COMPILE_OPTIONS --threads=2)
