# Every dependency comes from the system; scripts/setup.sh installs them with apt.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.34)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(workbooks REQUIRED IMPORTED_TARGET minizip pugixml)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libjpeg libpng>=1.6.32 libtiff-4>=4.5 libwebp libwebpdemux)
pkg_check_modules(curl REQUIRED libcurl>=7.85)  # For its headers: the library is loaded on first need.
pkg_check_modules(gdal REQUIRED gdal>=3.2)  # The same.
pkg_check_modules(pango REQUIRED pangocairo)  # The same.
pkg_check_modules(ffmpeg REQUIRED libavformat>=59 libavcodec libavutil libswscale)  # The same.
pkg_check_modules(heif REQUIRED IMPORTED_TARGET libheif>=1.15)  # The same, but the tests link its encoders.
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(protobuf REQUIRED IMPORTED_TARGET protobuf)
find_path(mustache_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_path(utf8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

# GDAL's library has a new name with each release: libgdal.so.32 for libgdal.so.32.3.6.2.
file(REAL_PATH ${pkgcfg_lib_gdal_gdal} gdal_file)
string(REGEX MATCH "libgdal[.]so[.][0-9]+" gdal_NAME ${gdal_file})

# Defines the target system::<name> for a library that ships no CMake or pkg-config file of its own.
function(svmtool_find_library name header header_folder)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${header_folder} REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(system::${name} UNKNOWN IMPORTED)
  set_target_properties(system::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                                                   INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

svmtool_find_library(svm svm.h libsvm)
svmtool_find_library(gif gif_lib.h "")
svmtool_find_library(onnx onnx/checker.h "")
svmtool_find_library(onnx_proto onnx/onnx_pb.h "")
# OpenCV's own CMake package demands all of its modules; two are enough.
svmtool_find_library(opencv_core opencv2/core.hpp opencv4)
svmtool_find_library(opencv_imgproc opencv2/imgproc.hpp opencv4)

# Our vector code keeps vectors in arrays, which the scalable instruction sets of Arm and RISC-V do not allow.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endif()
