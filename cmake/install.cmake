# What is installed: the programs, the shared library with its CMake package, the manual and the docs.
include(CMakePackageConfigHelpers)

add_library(svmtool_library SHARED src/svmtool/svmtool.cpp)
add_library(svmtool::svmtool ALIAS svmtool_library)
target_link_libraries(svmtool_library PRIVATE svmtool_core PUBLIC $<BUILD_INTERFACE:system::opencv_core>)
target_include_directories(svmtool_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(svmtool_library INTERFACE cxx_std_17)
target_link_options(svmtool_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(svmtool_library PROPERTIES
  OUTPUT_NAME svmtool EXPORT_NAME svmtool VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)

get_directory_property(programs DIRECTORY apps DEFINITION programs)
install(TARGETS ${programs})
install(TARGETS svmtool_library EXPORT svmtool)
install(FILES src/svmtool/svmtool.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/svmtool)
install(FILES src/svmtool/base/error.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/svmtool/base)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/svmtool)
install(EXPORT svmtool NAMESPACE svmtool:: FILE svmtool-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(svmtool-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/svmtool-config.cmake ${PROJECT_BINARY_DIR}/svmtool-config-version.cmake
        DESTINATION ${package_folder})

install(FILES LICENSE TYPE DOC)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(PROGRAMS scripts/slurm_train.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/svmtool)

add_subdirectory(apps/manual)
include(cmake/debian_package.cmake)
