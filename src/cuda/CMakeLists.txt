target_sources(treefold PRIVATE absent.cpp)
