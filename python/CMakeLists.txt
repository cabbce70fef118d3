# The Python package. pip builds it through ../pyproject.toml. The presets build it beside the tests, from the same
# objects, once scripts/setup.sh has made the environment that SVMTOOL_PYTHON_ENVIRONMENT names.
if(NOT SKBUILD)
  set(Python_EXECUTABLE ${SVMTOOL_PYTHON_ENVIRONMENT}/bin/python)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# With nanobind's own code in the package nanobind-backend, one build serves every Python from 3.10.
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(svmtool_python BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(svmtool_python PRIVATE svmtool_static)
# It exports its entry point alone, so nothing can clash with the other extensions of a process.
target_link_options(svmtool_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(svmtool_python PROPERTIES OUTPUT_NAME _core)
svmtool_unite(svmtool_python)

set(component COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS svmtool_python DESTINATION svmtool ${component})
install(TARGETS svmtool svmtool_http svmtool_onnx DESTINATION svmtool_command ${component})
install(DIRECTORY svmtool svmtool_command DESTINATION . ${component} PATTERN __pycache__ EXCLUDE)

if(SVMTOOL_WHEEL)
  add_subdirectory(wheel)
endif()

if(SVMTOOL_SANITIZE)
  # Python cannot load a sanitized extension. It stays in the compile commands, for clang-tidy.
  set_target_properties(svmtool_python PROPERTIES EXCLUDE_FROM_ALL ON)
elseif(SVMTOOL_TESTS)
  set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
  add_test(NAME python.install
           COMMAND sh -c "rm -rf \"$1\" && \"$0\" --install . --component python --prefix \"$1\"" ${CMAKE_COMMAND} ${site})
  set_tests_properties(python.install PROPERTIES FIXTURES_SETUP python)
  file(GLOB scripts CONFIGURE_DEPENDS tests/test_*.py)
  foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    string(REPLACE test_ python. name ${name})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q ${script})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${site} FIXTURES_REQUIRED python TIMEOUT 900
                                            SKIP_REGULAR_EXPRESSION "\n([0-9]+ passed, )?[0-9]+ skipped(, [0-9]+ warnings?)? in ")
  endforeach()
endif()
