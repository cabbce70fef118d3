# Running cpack in the build folder makes a .deb. It needs the packages dpkg-dev and file.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The svmtool authors")
set(CPACK_PACKAGE_DESCRIPTION "Trains, evaluates and applies image classifiers, from the command line or from C++.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Later releases of libheif load their HEIC and AVIF decoders as plugins, and we load libcurl and libheif, none of
# which dpkg-shlibdeps can see.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
       "libcurl4 (>= 7.85) | libcurl4t64"
       "libheif1 (>= 1.15)"
       "libheif1 (<< 1.16) | libheif-plugin-libde265"
       "libheif1 (<< 1.16) | libheif-plugin-dav1d | libheif-plugin-aomdec")
# Only programs that include our headers need OpenCV's, only downloads the certificates, maps GDAL and Pango, video
# FFmpeg, and label xdg-open.
string(REGEX MATCH "^[0-9]+" avformat ${ffmpeg_libavformat_VERSION})
string(REGEX MATCH "^[0-9]+" swscale ${ffmpeg_libswscale_VERSION})
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates gdal-bin libavformat${avformat} libopencv-core-dev
       libpangocairo-1.0-0 libswscale${swscale} xdg-utils)
include(CPack)
