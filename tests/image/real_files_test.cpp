// Files that other programs wrote, from the `formats` data set.
#include <gmock/gmock.h>

#include <filesystem>

#include "image/format.hpp"
#include "image/pictures.hpp"
#include "support/files.hpp"

namespace svmtool::test {
namespace {

cv::Mat read(const std::string& name) { return decoded(file_bytes(dataset_path("formats/" + name))); }

TEST(RealFiles, AreAllRecognisedAndReadInSilence) {
  SKIP_WITHOUT_DATASETS();
  int count = 0;
  testing::internal::CaptureStderr();
  for (const auto& entry : std::filesystem::recursive_directory_iterator(dataset_path("formats"))) {
    if (!entry.is_regular_file()) continue;
    const std::string name = entry.path().filename().string();
    const std::string file = file_bytes(entry.path());
    EXPECT_EQ(has_image_signature(file), has_image_extension(name)) << name;
    if (!has_image_extension(name)) continue;
    EXPECT_THAT(refusal(file), testing::HasSubstr(name == "testorig12.jpg" ? "12-bit JPEG" : "no error")) << name;
    ++count;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_GT(count, 70);
}

TEST(RealFiles, OnePictureAgreesAcrossFormats) {
  SKIP_WITHOUT_DATASETS();
  const cv::Mat truth = read("pnm/hopper.ppm");
  for (const char* name :
       {"png/hopper.png", "png/hopper_16bit.png", "png/hopper_interlaced.png", "bmp/hopper.bmp", "tiff/hopper.tif",
        "tiff/hopper_lzw.tif", "tiff/hopper_bigtiff.tif", "tiff/hopper_jpg.tif", "tiff/hopper.Lab.tif",
        "jpeg/hopper.jpg", "webp/hopper.webp", "avif/hopper.avif", "gif/hopper.gif"}) {
    EXPECT_LT(difference(read(name), truth), 6) << name;
  }
  EXPECT_EQ(difference(read("png/hopper_16bit.png"), read("png/hopper.png")), 0);
  EXPECT_EQ(difference(read("tiff/tiff_tiled_planar_16bit_RGB.tiff"), read("tiff/tiff_16bit_RGB.tiff")), 0);
}

TEST(RealFiles, OnePictureAgreesAcrossOrientations) {
  SKIP_WITHOUT_DATASETS();
  for (const std::string stem : {"exif/Landscape_", "exif/Portrait_"}) {
    const cv::Mat upright = read(stem + "1.jpg");
    for (int orientation = 0; orientation <= 8; ++orientation) {
      EXPECT_LT(difference(read(stem + std::to_string(orientation) + ".jpg"), upright), 6) << stem << orientation;
    }
  }
}

}  // namespace
}  // namespace svmtool::test
