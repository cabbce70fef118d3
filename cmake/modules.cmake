# A module wraps a C++ library that would slow every start, and is loaded on first need: see src/platform/library.hpp.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE libraries)
add_compile_definitions(SVMTOOL_MODULE_FOLDER="${libraries}/svmtool")

# Builds svmtool-<name>.so from `source`, and links the libraries that follow. It takes no sanitizer, as those have
# none, and their checks of types do not hold across a module's edge.
function(svmtool_add_module name source)
  add_library(svmtool_${name} MODULE ${source})
  target_include_directories(svmtool_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(svmtool_${name} PRIVATE ${ARGN})
  target_compile_options(svmtool_${name} PRIVATE -fno-sanitize=all $<$<CONFIG:Release>:-O1>
                                                 $<$<BOOL:${SVMTOOL_FUZZ}>:-Qunused-arguments>)
  set_target_properties(svmtool_${name} PROPERTIES PREFIX "" OUTPUT_NAME svmtool-${name}
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
