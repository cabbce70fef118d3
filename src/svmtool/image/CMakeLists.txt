pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libjpeg)
pkg_check_modules(png REQUIRED IMPORTED_TARGET GLOBAL libpng>=1.6.32)
pkg_check_modules(tiff REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET GLOBAL libwebp libwebpdemux)
pkg_check_modules(heif REQUIRED IMPORTED_TARGET GLOBAL libheif>=1.15)
svmtool_find_library(gif gif_lib.h "")
# The layers above and the tests link these from other folders.
set_target_properties(PkgConfig::jpeg system::gif PROPERTIES IMPORTED_GLOBAL TRUE)

target_sources(svmtool_core PRIVATE
  colour.cpp decode.cpp decode_options.cpp format.cpp intensity.cpp orientation.cpp size_gate.cpp
  codecs/bmp.cpp codecs/gif.cpp codecs/heif.cpp codecs/jpeg.cpp codecs/png.cpp codecs/pnm.cpp codecs/tiff.cpp
  codecs/tiff_samples.cpp codecs/webp.cpp)
target_link_libraries(svmtool_core PRIVATE
  PkgConfig::jpeg PkgConfig::png PkgConfig::tiff PkgConfig::webp PkgConfig::heif system::gif TBB::tbb)
