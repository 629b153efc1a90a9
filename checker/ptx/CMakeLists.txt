add_library(treefold_check_ptx STATIC mnemonic.cpp)
target_include_directories(treefold_check_ptx PUBLIC ..)
