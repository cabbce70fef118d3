# It sees the public headers and platform/library.hpp alone. Each program chooses the form of the library to link.
file(GLOB shared_sources CONFIGURE_DEPENDS cli/*.cpp commands/*.cpp server/*.cpp)
svmtool_embed(server/page server/page_files)
add_library(svmtool_cli STATIC ${shared_sources} ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
target_include_directories(svmtool_cli PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(svmtool_cli PUBLIC svmtool_api fmt::fmt PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json
                                                                  ${CMAKE_DL_LIBS})
svmtool_precompile(svmtool_cli)
set_source_files_properties(commands/label.cpp commands/serve.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)  # Only svmtool links them.
# Nothing here is hot, and CLI11 takes a minute to optimise fully.
target_compile_options(svmtool_cli PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)

set(programs svmtool svmtool-train svmtool-predict svmtool-crossval)
foreach(program IN LISTS programs)
  add_executable(${program} mains/${program}.cpp)
  target_link_libraries(${program} PRIVATE svmtool_cli svmtool_static)
endforeach()

# See server/http.hpp.
svmtool_add_module(http server/http_module/httplib_server.cpp PkgConfig::httplib)
add_dependencies(svmtool svmtool_http)
