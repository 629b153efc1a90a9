find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 3.1 CONFIG REQUIRED)

# nanobind's own files are not held to our warnings.
set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
nanobind_add_module(treefold_python NB_SUPPRESS_WARNINGS NOMINSIZE
  binding/accumulator.cpp binding/arguments.cpp binding/array.cpp binding/calls.cpp binding/module.cpp binding/ranks.cpp)
target_link_libraries(treefold_python PRIVATE treefold::treefold)
target_compile_definitions(treefold_python PRIVATE TREEFOLD_VERSION="${PROJECT_VERSION}")
set(package ${CMAKE_CURRENT_BINARY_DIR}/treefold)
set_target_properties(treefold_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} COMPILE_WARNING_AS_ERROR ${TREEFOLD_WERROR})

if(SKBUILD)
  set_target_properties(treefold_python treefold_cli PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS treefold treefold_python treefold_cli DESTINATION treefold)
  treefold_install_checker(treefold)
  install(FILES ${PROJECT_SOURCE_DIR}/include/treefold.h DESTINATION treefold)
  install(FILES _treefold_command.py DESTINATION .)
else()
  # The package can then be imported from the build folder, and edits need no new build.
  file(MAKE_DIRECTORY ${package})
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/treefold treefold/*)
  foreach(entry ${entries})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/treefold/${entry} ${package}/${entry} SYMBOLIC)
  endforeach()
endif()
