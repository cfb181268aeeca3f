find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Makes NAME_test from tests/NAME/.
function(navmend_test name module)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  # Tests spend their time in the libraries, and compile much faster like this.
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE navmend::${module} GTest::gmock_main rapidcheck)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 900)
endfunction()

get_property(modules GLOBAL PROPERTY NAVMEND_MODULES)
foreach(name IN LISTS modules)
  navmend_test(${name} ${name})
endforeach()
navmend_test(replay jobs)

# Some of these run the program itself.
add_dependencies(jobs_test navmend)
add_dependencies(replay_test navmend)
