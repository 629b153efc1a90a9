# Turns the OpenCL back end on where its headers are found, unless TREEFOLD_OPENCL says otherwise.
find_path(TREEFOLD_OPENCL_HEADERS CL/cl.h PATHS ${CUDAToolkit_INCLUDE_DIRS} DOC "The folder that holds CL/cl.h")
if(TREEFOLD_OPENCL_HEADERS)
  set(headers_found ON)
else()
  set(headers_found OFF)
endif()
option(TREEFOLD_OPENCL "Build the OpenCL back end" ${headers_found})
if(TREEFOLD_OPENCL AND NOT headers_found)
  message(FATAL_ERROR "TREEFOLD_OPENCL is on, but CL/cl.h was not found. Debian has it in opencl-c-headers.")
endif()

# For the programs that call OpenCL themselves: an example, some tests and the benchmark. The library does not.
if(TREEFOLD_OPENCL AND (TREEFOLD_EXAMPLES OR TREEFOLD_TESTS OR TREEFOLD_BENCH))
  find_path(TREEFOLD_OPENCL_BINDINGS CL/opencl.hpp)
  find_library(TREEFOLD_OPENCL_LOADER OpenCL)
  if(TREEFOLD_OPENCL_BINDINGS AND TREEFOLD_OPENCL_LOADER)
    add_library(treefold_opencl_bindings INTERFACE IMPORTED)
    target_include_directories(treefold_opencl_bindings INTERFACE ${TREEFOLD_OPENCL_HEADERS} ${TREEFOLD_OPENCL_BINDINGS})
    target_link_libraries(treefold_opencl_bindings INTERFACE ${TREEFOLD_OPENCL_LOADER})
    target_compile_definitions(treefold_opencl_bindings INTERFACE CL_TARGET_OPENCL_VERSION=120
      CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
  elseif(TREEFOLD_TESTS)
    message(FATAL_ERROR "The OpenCL tests need CL/opencl.hpp and libOpenCL.so. Debian has them in "
      "opencl-clhpp-headers and ocl-icd-opencl-dev.")
  endif()
endif()
