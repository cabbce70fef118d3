find_package(GTest REQUIRED)

add_library(svmtool_test_support STATIC support/files.cpp)
target_include_directories(svmtool_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(svmtool_test_support PRIVATE SVMTOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(svmtool_test_support PUBLIC svmtool_core GTest::gmock GTest::gtest_main)

include(GoogleTest)

# Builds the test program <name>_tests from the given sources, and registers each of its tests.
function(svmtool_add_tests name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE svmtool_test_support)
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  svmtool_compile_by_folder(${name}_tests)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

foreach(folder base image features)
  add_subdirectory(${folder})
endforeach()
