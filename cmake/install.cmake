# Installs the libraries as the CMake package `navmend`, and the documentation. Each front end
# installs its own program.
include(CMakePackageConfigHelpers)

# An installed program still finds the libraries that lie outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

get_property(libraries GLOBAL PROPERTY NAVMEND_MODULES)
list(REMOVE_ITEM libraries firmware)
list(TRANSFORM libraries PREPEND navmend_)
install(TARGETS ${libraries} EXPORT navmend-targets ARCHIVE COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# The public headers, and those in detail/ that they lead to. The others stay behind, and with them
# cereal, yaml-cpp and Eigen.
file(GLOB waiting CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include include/navmend/*/*.hpp)
set(installed "")
while(waiting)
  list(POP_BACK waiting header)
  if(header IN_LIST installed)
    continue()
  endif()
  list(APPEND installed ${header})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES include/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder}
          COMPONENT library)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/${header})
  file(STRINGS include/${header} included REGEX "^#include \"navmend/")
  list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
  list(APPEND waiting ${included})
endwhile()

install(DIRECTORY examples/cpp DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT library)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/navmend)
configure_package_config_file(cmake/navmend-config.cmake.in navmend-config.cmake
                              INSTALL_DESTINATION ${config_folder} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(navmend-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT navmend-targets NAMESPACE navmend:: DESTINATION ${config_folder} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/navmend-config.cmake
              ${PROJECT_BINARY_DIR}/navmend-config-version.cmake
        DESTINATION ${config_folder} COMPONENT library)

install(FILES README.md CHANGELOG.md ${NAVMEND_NOTICES} TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program)
