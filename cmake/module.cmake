# navmend_module(NAME [EMBEDDED] [USES module...]
#                [EXPOSES library...] [LINKS library...] [HEADERS library...])
#
# Makes the library navmend::NAME from src/NAME/. A folder offline/ in there needs a heap, so it is a
# module of its own, NAME_offline. An EMBEDDED module is also built for
# microcontrollers, so it gets neither exceptions nor RTTI here either. Any further build steps of
# a module stand in src/NAME/module.cmake.
#
# Within this tree, a module passes on all of its libraries. Once installed, it passes on those that
# its public headers include (EXPOSES), links those with compiled code (LINKS), and has no more need
# of the header-only ones (HEADERS).
function(navmend_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMBEDDED" "" "USES;EXPOSES;LINKS;HEADERS")
  string(REPLACE _offline /offline folder ${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX /src/${folder}/offline/)
  add_library(navmend_${name} STATIC ${sources})
  add_library(navmend::${name} ALIAS navmend_${name})
  set_target_properties(navmend_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(navmend_${name} PUBLIC cxx_std_17)
  target_include_directories(navmend_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             PRIVATE ${PROJECT_SOURCE_DIR}/src)
  list(TRANSFORM arg_USES PREPEND navmend::)
  target_link_libraries(navmend_${name} PUBLIC ${arg_USES} ${arg_EXPOSES} PRIVATE ${arg_LINKS})
  foreach(library IN LISTS arg_LINKS arg_HEADERS)
    target_link_libraries(navmend_${name} PUBLIC $<BUILD_INTERFACE:${library}>)
  endforeach()
  if(arg_EMBEDDED)
    target_compile_options(navmend_${name} PRIVATE -fno-exceptions -Wdouble-promotion)
    if(NOT NAVMEND_SANITIZE)  # UBSan checks virtual calls by their type information.
      target_compile_options(navmend_${name} PRIVATE -fno-rtti)
    endif()
  endif()

  # Highway compiles a kernel file once per instruction set by having it include itself.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  include(${name}/module.cmake OPTIONAL)
  set_property(GLOBAL APPEND PROPERTY NAVMEND_MODULES ${name})
endfunction()
