# It sees the public headers alone, and each program chooses the form of the library to link.
file(GLOB shared_sources CONFIGURE_DEPENDS cli/*.cpp commands/*.cpp)
add_library(svmtool_cli STATIC ${shared_sources})
target_include_directories(svmtool_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(svmtool_cli PUBLIC svmtool_api fmt::fmt PRIVATE CLI11::CLI11)
svmtool_precompile(svmtool_cli)
# Nothing here is hot, and CLI11 takes a minute to optimise fully.
target_compile_options(svmtool_cli PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)

set(programs svmtool svmtool-train svmtool-predict svmtool-crossval)
foreach(program IN LISTS programs)
  add_executable(${program} mains/${program}.cpp)
  target_link_libraries(${program} PRIVATE svmtool_cli svmtool_static)
endforeach()
