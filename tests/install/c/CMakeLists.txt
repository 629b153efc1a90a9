enable_language(C)
add_executable(c_consumer consumer.c)
target_link_libraries(c_consumer PRIVATE treefold::treefold)
