add_executable(navmend arguments.cpp help.cpp main.cpp terminal.cpp)
target_compile_definitions(navmend PRIVATE NAVMEND_VERSION="${PROJECT_VERSION}")
target_link_libraries(navmend PRIVATE navmend::jobs CLI11::CLI11)
set_target_properties(navmend PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 runs once a process, and takes three times as long to compile with optimisation.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
