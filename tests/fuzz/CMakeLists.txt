if(NOT SVMTOOL_FUZZ)
  return()
endif()

# Each target replays its small corpus as a test. scripts/fuzz.sh searches for new inputs.
foreach(parser csv features image libsvm model network npy)
  add_executable(${parser}_fuzzer ${parser}_fuzzer.cpp)
  target_include_directories(${parser}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${parser}_fuzzer PRIVATE svmtool_static svmtool_internals)
  target_link_options(${parser}_fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(${parser}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME fuzz.${parser} COMMAND ${parser}_fuzzer -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${parser})
endforeach()
