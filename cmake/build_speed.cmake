# Most of the build's time would go into reading the same library headers again, and into work that was done before.
option(SVMTOOL_PRECOMPILE "Precompile the heavy headers of other libraries" ON)

find_program(SVMTOOL_CCACHE ccache)
if(SVMTOOL_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # These settings let it work with precompiled headers, and share results between checkouts.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${SVMTOOL_CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# Precompiles the usual headers for `target`, and any others that are given. No source may rely on that: clang-tidy
# reads each without them.
function(svmtool_precompile target)
  if(SVMTOOL_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <mutex> <optional> <random>
                              <span> <variant> <vector> <fmt/format.h> <opencv2/core/mat.hpp> ${ARGN})
  endif()
endfunction()
