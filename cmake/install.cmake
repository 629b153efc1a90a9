# Installs the library, its headers, the command, and what `find_package(treefold)` reads.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS treefold EXPORT treefold-targets)
install(DIRECTORY include/treefold DESTINATION include)
install(FILES include/treefold.h DESTINATION include)
install(FILES LICENSE TYPE DOC)

if(TREEFOLD_CLI)
  install(TARGETS treefold_cli)
  treefold_install_checker(${CMAKE_INSTALL_LIBDIR}/treefold)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET treefold_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_library})
  endif()
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/treefold)
get_target_property(library_type treefold TYPE)
configure_file(cmake/treefold-config.cmake.in package/treefold-config.cmake @ONLY)
write_basic_package_version_file(package/treefold-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(EXPORT treefold-targets NAMESPACE treefold:: DESTINATION ${package_folder})
