# A project of its own, built against an installed svmtool.
cmake_minimum_required(VERSION 3.22)
project(svmtool_examples LANGUAGES CXX)

find_package(svmtool 1 REQUIRED)

foreach(example classify train)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE svmtool::svmtool)
endforeach()
