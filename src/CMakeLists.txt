# The library. Its folders are layers: scripts/check_includes.py lists them, and says which may use which.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB pixel_sources features/steps/*.cpp features/descriptors/*.cpp nn/ada*.cpp nn/linear.cpp
     nn/transformer.cpp pixels/filters.cpp pixels/landmarks.cpp)
list(REMOVE_ITEM sources ${pixel_sources} ${CMAKE_CURRENT_SOURCE_DIR}/graph/onnx_module/encode.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
svmtool_embed(document/templates document/template_files)

# What the API needs, and all that apps/ may see.
add_library(svmtool_api INTERFACE)
target_include_directories(svmtool_api INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(svmtool_api INTERFACE system::opencv_core)

# What the library's own sources need, and its unit tests.
add_library(svmtool_internals INTERFACE)
target_include_directories(svmtool_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(svmtool_internals SYSTEM INTERFACE ${mustache_INCLUDE_DIR} ${utf8_INCLUDE_DIR}
                                                              ${curl_INCLUDE_DIRS} ${heif_INCLUDE_DIRS} ${ffmpeg_INCLUDE_DIRS})
target_link_libraries(svmtool_internals INTERFACE
  svmtool_api system::opencv_imgproc system::svm system::gif fmt::fmt hwy::hwy TBB::tbb Eigen3::Eigen
  nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::nettle PkgConfig::codecs PkgConfig::workbooks
  PkgConfig::pcre2 PkgConfig::utf8proc ${CMAKE_DL_LIBS})

# Pixel loops need flags of their own to be vectorised: -O3, and square roots that do not set errno. The results are
# the same either way.
add_library(svmtool_pixels OBJECT ${pixel_sources})
target_link_libraries(svmtool_pixels PRIVATE svmtool_internals)
target_compile_options(svmtool_pixels PRIVATE -fno-math-errno $<$<CONFIG:Release>:-O3>)
svmtool_precompile(svmtool_pixels <opencv2/imgproc.hpp>)

add_library(svmtool_objects OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/template_files.cpp)
target_link_libraries(svmtool_objects PRIVATE svmtool_internals)
svmtool_precompile(svmtool_objects <opencv2/imgproc.hpp> <nlohmann/json.hpp>)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS SVMTOOL_VERSION="${PROJECT_VERSION}")
file(GLOB geo_sources geo/*.cpp)
list(TRANSFORM gdal_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE gdal_flags)
set_source_files_properties(${geo_sources} PROPERTIES COMPILE_OPTIONS "${gdal_flags}"
                            COMPILE_DEFINITIONS SVMTOOL_GDAL_LIBRARY="${gdal_NAME}")
list(TRANSFORM pango_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE pango_flags)
set_source_files_properties(mapping/lettering.cpp PROPERTIES COMPILE_OPTIONS "${pango_flags}")
set_source_files_properties(io/download.cpp PROPERTIES COMPILE_DEFINITIONS
  SVMTOOL_CURL_LIBRARY="$<IF:$<BOOL:${SVMTOOL_WHEEL}>,libsvmtool-curl.so,libcurl.so.4>")
if(SVMTOOL_SANITIZE STREQUAL "thread")
  set_source_files_properties(base/parallel.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                              COMPILE_OPTIONS "-fno-sanitize=thread;-DSVMTOOL_RACE_CHECK")
endif()

# See graph/onnx_file.hpp.
svmtool_add_module(onnx graph/onnx_module/encode.cpp system::onnx system::onnx_proto PkgConfig::protobuf)
target_compile_definitions(svmtool_onnx PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)

# The programs link the static library, so that they start at once and can be moved alone.
set(objects $<TARGET_OBJECTS:svmtool_objects> $<TARGET_OBJECTS:svmtool_pixels>)
add_library(svmtool_static STATIC ${objects})
target_link_libraries(svmtool_static PUBLIC svmtool_api PRIVATE svmtool_internals)

add_library(svmtool_library SHARED ${objects})
add_dependencies(svmtool_static svmtool_onnx)
add_dependencies(svmtool_library svmtool_onnx)
add_library(svmtool::svmtool ALIAS svmtool_library)
target_link_libraries(svmtool_library PRIVATE svmtool_internals PUBLIC $<BUILD_INTERFACE:svmtool_api>)
target_include_directories(svmtool_library PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(svmtool_library INTERFACE cxx_std_17)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(svmtool_library PRIVATE LINKER:--version-script=${exports})
set_target_properties(svmtool_library PROPERTIES
  OUTPUT_NAME svmtool EXPORT_NAME svmtool VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
