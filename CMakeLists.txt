cmake_minimum_required(VERSION 3.22)
project(svmtool VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Image classification with support vector machines, from folders of labelled pictures")

option(SVMTOOL_TESTS "Build the tests" ON)
option(SVMTOOL_WERROR "Treat compiler warnings as errors" OFF)
option(SVMTOOL_FUZZ "Build the libFuzzer targets; needs Clang and SVMTOOL_SANITIZE=address" OFF)
set(SVMTOOL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/build_speed.cmake)

add_subdirectory(src)
add_subdirectory(apps)
include(cmake/install.cmake)
if(SVMTOOL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
