# A development build targets one architecture. This target compiles one kernel file for the oldest two as
# well, with the library's own flags, to catch a newer instruction that has lost its guard.
set(sample_kernels ${PROJECT_SOURCE_DIR}/src/cuda/truth.cu)
if(EXISTS ${sample_kernels})
  add_library(treefold_older_gpus OBJECT EXCLUDE_FROM_ALL ${sample_kernels})
  set_property(TARGET treefold_older_gpus PROPERTY CUDA_ARCHITECTURES 75-real 80-real)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET treefold_older_gpus PROPERTY ${property} $<TARGET_PROPERTY:treefold,${property}>)
  endforeach()
endif()
