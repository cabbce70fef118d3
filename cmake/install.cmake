# What is installed: the programs, the shared library with its CMake package, the manual and the docs.
include(CMakePackageConfigHelpers)

get_directory_property(programs DIRECTORY apps DEFINITION programs)
install(TARGETS ${programs})
install(TARGETS svmtool_http svmtool_onnx DESTINATION ${CMAKE_INSTALL_LIBDIR}/svmtool)
install(TARGETS svmtool_library EXPORT svmtool)
install(DIRECTORY include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/svmtool)
install(EXPORT svmtool NAMESPACE svmtool:: FILE svmtool-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(svmtool-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/svmtool-config.cmake ${PROJECT_BINARY_DIR}/svmtool-config-version.cmake
        DESTINATION ${package_folder})

install(FILES LICENSE TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(PROGRAMS scripts/slurm_train.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/svmtool)

add_subdirectory(apps/manual)
include(cmake/debian_package.cmake)
