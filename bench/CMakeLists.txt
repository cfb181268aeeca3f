find_package(benchmark REQUIRED)

# One program per file: bench/NAME.cpp becomes build/bench/NAME.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(bench_${name} PRIVATE navmend::jobs benchmark::benchmark)
endforeach()
