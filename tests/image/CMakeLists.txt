# Encoders, with which tests make the image files that they read.
add_library(svmtool_test_images STATIC encode.cpp encode_tiff.cpp)
target_include_directories(svmtool_test_images PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(svmtool_test_images PUBLIC svmtool_core
  PRIVATE PkgConfig::jpeg PkgConfig::png PkgConfig::tiff PkgConfig::webp PkgConfig::heif system::gif)

svmtool_add_tests(image codecs_test.cpp decode_test.cpp real_files_test.cpp refusal_test.cpp tiff_test.cpp)
target_link_libraries(image_tests PRIVATE svmtool_test_images)
