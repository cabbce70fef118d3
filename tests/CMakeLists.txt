find_package(GTest REQUIRED)
find_program(SVMTOOL_PYTHON python3 HINTS /usr/bin REQUIRED)  # The system's, which has the distribution's NumPy.

add_library(svmtool_test_support STATIC support/files.cpp support/synthetic.cpp)
target_include_directories(svmtool_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(svmtool_test_support PRIVATE SVMTOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(svmtool_test_support PUBLIC svmtool_core GTest::gmock GTest::gtest_main)
svmtool_compile_by_folder(svmtool_test_support)

include(GoogleTest)

# Builds the test program <name>_tests from the given sources, and registers each of its tests.
function(svmtool_add_tests name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE svmtool_test_support)
  target_compile_options(${name}_tests PRIVATE -O0)  # Optimising the assertions takes far longer than running them.
  svmtool_compile_by_folder(${name}_tests)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

add_subdirectory(image)
foreach(layer base io features dataset kernel svm model training evaluation)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  svmtool_add_tests(${layer} ${sources})
endforeach()
add_subdirectory(fuzz)

# Each Python file runs the real programs.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli. name ${name})
  add_test(NAME ${name} COMMAND ${SVMTOOL_PYTHON} -B -m unittest -v ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SVMTOOL=$<TARGET_FILE:svmtool> TIMEOUT 1800
                                          SKIP_REGULAR_EXPRESSION "OK \\(skipped=")  # Even one skipped test shows.
  if(name MATCHES "real_data|install|slurm|limits")
    set_tests_properties(${name} PROPERTIES LABELS optimised)  # Too slow, or not meaningful, under sanitizers.
  endif()
endforeach()
add_test(NAME browser.report COMMAND ${SVMTOOL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/browser/report_test.py
                                     $<TARGET_FILE:svmtool>)
set_tests_properties(browser.report PROPERTIES TIMEOUT 1800 SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
