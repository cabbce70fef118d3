find_package(GTest REQUIRED)
find_program(SVMTOOL_PYTHON python3 HINTS /usr/bin REQUIRED)  # The system's, which has the distribution's NumPy.

file(GLOB sources CONFIGURE_DEPENDS */*.cpp tasks/*/*.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzz/[^/]*$")
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(unit_tests PRIVATE svmtool_cli svmtool_static svmtool_internals PkgConfig::heif GTest::gmock
                                         GTest::gtest_main)
target_compile_options(unit_tests PRIVATE -O0)  # Optimising the assertions takes far longer than running them.
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS SVMTOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
svmtool_precompile(unit_tests <gmock/gmock.h> <opencv2/imgproc.hpp> <nlohmann/json.hpp>)
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
include(GoogleTest)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)

add_subdirectory(fuzz)

# Each Python file runs the real programs.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli. name ${name})
  add_test(NAME ${name} COMMAND ${SVMTOOL_PYTHON} -B -m unittest -v ${script} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SVMTOOL=$<TARGET_FILE:svmtool> TIMEOUT 1800
                                          SKIP_REGULAR_EXPRESSION "OK \\(skipped=")  # Even one skipped test shows.
  if(name MATCHES "real_|audit|main_job")
    set_tests_properties(${name} PROPERTIES COST 100)  # The longest start first.
  endif()
  if(name MATCHES "real_|docs|install|slurm|limits|memory")
    set_tests_properties(${name} PROPERTIES LABELS optimised)  # Too slow, or not meaningful, under sanitizers.
  endif()
endforeach()
add_test(NAME browser.report COMMAND ${SVMTOOL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/browser/report_test.py
                                     $<TARGET_FILE:svmtool>)
foreach(page label paint serve)
  add_test(NAME browser.${page} COMMAND ${SVMTOOL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/browser/${page}_test.py)
  set_tests_properties(browser.${page} PROPERTIES ENVIRONMENT SVMTOOL=$<TARGET_FILE:svmtool>)
endforeach()
set_tests_properties(browser.report browser.label browser.paint browser.serve PROPERTIES TIMEOUT 1800
                     SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
