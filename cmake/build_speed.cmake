# Most of the build's time would go into reading the same library headers again, and into work that was done before.
option(SVMTOOL_PRECOMPILE "Precompile the heavy headers of other libraries" ON)
option(SVMTOOL_UNITE "Compile the sources of each folder as one; those of a folder may share no private name" ON)

find_program(SVMTOOL_CCACHE ccache)
if(SVMTOOL_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # These settings let it work with precompiled headers, and share results between checkouts.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${SVMTOOL_CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# Precompiles the usual headers for `target`, and any others that are given. No source may rely on that: clang-tidy
# reads them without.
function(svmtool_precompile target)
  if(SVMTOOL_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <mutex> <optional> <random>
                              <span> <variant> <vector> <fmt/format.h> <opencv2/core/mat.hpp> ${ARGN})
  endif()
  svmtool_unite(${target})
endfunction()

# Clang's analyser follows included sources only from a file with UnifiedSource in its name. Highway's sources include
# themselves, and stay apart.
function(svmtool_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SVMTOOL_UNITE} UNITY_BUILD_MODE GROUP)
  if(SVMTOOL_UNITE)  # GCC then takes each source for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} is_generated)
    file(STRINGS ${source} includes_itself REGEX "hwy/foreach_target")
    if(NOT is_generated AND NOT includes_itself)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER UnifiedSource_${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
