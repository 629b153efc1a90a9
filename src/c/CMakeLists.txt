target_sources(treefold PRIVATE arguments.cpp calls.cpp handles.cpp library.cpp)
set_source_files_properties(library.cpp TARGET_DIRECTORY treefold
  PROPERTIES COMPILE_DEFINITIONS TREEFOLD_VERSION="${PROJECT_VERSION}")
