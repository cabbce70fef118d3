# A project of its own, built against an installed svmtool.
cmake_minimum_required(VERSION 3.22)
project(svmtool_examples LANGUAGES CXX)

find_package(svmtool 1 REQUIRED)

foreach(example classify train workflow)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE svmtool::svmtool)
endforeach()
target_compile_features(workflow PRIVATE cxx_std_20)  # svmtool.hpp alone needs only C++17.
