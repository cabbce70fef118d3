// What holds for every format: equal pixels, orientation, transparency, deep samples and reduction.
#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "base/parallel.hpp"
#include "image/encoders.hpp"
#include "image/intensity.hpp"
#include "image/pictures.hpp"
#include "svmtool/resources.hpp"

namespace svmtool::test {
namespace {

constexpr std::uint32_t kOrientationTag = 274;

TEST(Decode, EqualPixelsGiveEqualResultsInEveryLosslessFormat) {
  const cv::Mat pixels = picture();
  cv::Mat reduced;
  cv::resize(pixels, reduced, {30, 28}, 0, 0, cv::INTER_AREA);
  const cv::Mat deep = scaled(pixels, CV_16U, 257);
  int position = 0;
  for (const std::string& file :
       {encode_png(pixels), encode_png(pixels, {.interlaced = true}), encode_png(deep), encode_tiff(pixels),
        encode_tiff(deep), encode_tiff(scaled(pixels, CV_32F, 1 / 255.0)), encode_webp(pixels), encode_bmp(pixels),
        encode_pnm(pixels), encode_gif({pixels}), encode_gif({pixels}, true)}) {
    SCOPED_TRACE(position++);
    EXPECT_EQ(difference(decoded(file), pixels), 0);
    EXPECT_EQ(difference(decoded(file, {.max_side = 30}), reduced), 0);
  }
}

TEST(Decode, GreyEqualsItsColourTwin) {
  cv::Mat grey;
  cv::extractChannel(picture(), grey, 2);
  for (const int side : {512, 35, 23}) {
    const cv::Mat twin = decoded(encode_png(merged({grey, grey, grey})), {.max_side = side});
    EXPECT_EQ(difference(decoded(encode_png(grey), {.max_side = side}), twin), 0);
  }
}

TEST(Decode, OrientationsFollowTheExifStandard) {
  const cv::Mat stored = row_of<std::uint8_t>({1, 2, 3, 4, 5, 6}).reshape(1, 2);
  const Levels shown[] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
                          {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const cv::Mat pixels = decoded(encode_png(stored, {.orientation = orientation}));
    EXPECT_EQ(greys(pixels), shown[orientation - 1]);
    EXPECT_EQ(pixels.cols, orientation <= 4 ? 3 : 2);
  }
  EXPECT_EQ(greys(decoded(encode_png(stored, {.orientation = 9}))), shown[0]);
}

TEST(Decode, OrientationIsAppliedInEveryFormat) {
  const cv::Mat pixels = picture();
  for (int orientation = 2; orientation <= 8; ++orientation) {
    SCOPED_TRACE(orientation);
    const cv::Mat shown = decoded(encode_png(pixels, {.orientation = orientation}));
    EXPECT_EQ(difference(decoded(encode_webp(pixels, orientation)), shown), 0);
    EXPECT_EQ(difference(decoded(encode_tiff(pixels, {.tags = {{kOrientationTag, orientation}}})), shown), 0);
    EXPECT_LT(difference(decoded(encode_jpeg(pixels, {.orientation = orientation})), shown), 3);
  }
}

TEST(Decode, TransparencyIsLaidOverWhiteInEveryFormat) {
  const cv::Mat pixels = row_of<cv::Vec4b>({{10, 20, 30, 255}, {10, 20, 30, 0}, {0, 100, 200, 51}});
  const Levels expected = {10, 20, 30, 255, 255, 255, 204, 224, 244};
  const cv::Mat deep = scaled(pixels, CV_16U, 257);
  for (const std::string& file : {encode_png(pixels), encode_png(deep), encode_tiff(pixels), encode_tiff(deep),
                                  encode_webp(pixels), encode_bmp(pixels)}) {
    EXPECT_EQ(levels(decoded(file)), expected);
  }
  EXPECT_EQ(levels(image_from_pixels(pixels, {}).pixels), expected);
  EXPECT_EQ(greys(decoded(encode_gif({pixels.colRange(0, 2)}))), (Levels{10, 255}));
  EXPECT_EQ(greys(decoded(encode_png(row_of<cv::Vec2b>({{100, 51}})))), Levels{224});
}

TEST(Decode, DeepSamplesAreMappedWithTheGivenRangeAndNeverStretched) {
  const cv::Mat counts = row_of<std::uint16_t>({273, 819, 5000});
  for (const std::string& file : {encode_png(counts), encode_tiff(counts)}) {
    const Image image = decode_image(file, {.ranges = {.integer = IntensityRange{0, 4095}}});
    EXPECT_EQ(greys(image.pixels), (Levels{17, 51, 255}));
    EXPECT_EQ(image.seen, (IntensityRanges{.integer = IntensityRange{273, 5000}}));
    EXPECT_EQ(greys(decoded(file)), (Levels{1, 3, 19}));
  }
}

TEST(Decode, EightBitImagesIgnoreTheRanges) {
  const Image image = decode_image(encode_png(picture()), {.ranges = {.integer = IntensityRange{0, 4095}}});
  EXPECT_EQ(difference(image.pixels, picture()), 0);
  EXPECT_EQ(image.seen, IntensityRanges{});
}

TEST(Decode, ExtremesLeaveOutWhatIsNotANumberOrNotVisible) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const Image image = decode_image(encode_tiff(row_of<float>({std::nanf(""), kInfinity, -kInfinity, -1, 0.25})), {});
  EXPECT_EQ(greys(image.pixels), (Levels{0, 255, 0, 0, 64}));
  EXPECT_EQ(image.seen, (IntensityRanges{.floating = IntensityRange{-1, 0.25}}));

  EXPECT_EQ(image_from_pixels(row_of<float>({std::nanf("")}), {}).seen.floating, (IntensityRange{0, 0}));
  EXPECT_EQ(image_from_pixels(row_of<cv::Vec2w>({{900, 65535}, {60000, 0}}), {}).seen.integer,
            (IntensityRange{900, 900}));
}

TEST(Ranges, AreRoundedUpToABitDepthOrAPowerOfTwo) {
  const auto integer = [](double low, double high) { return rounded_up({.integer = {{low, high}}}).integer; };
  const auto floating = [](double low, double high) { return rounded_up({.floating = {{low, high}}}).floating; };
  EXPECT_EQ(integer(0, 0), (IntensityRange{0, 255}));
  EXPECT_EQ(integer(100, 4095), (IntensityRange{0, 4095}));
  EXPECT_EQ(integer(100, 4096), (IntensityRange{0, 8191}));
  EXPECT_EQ(integer(-1000, 3000), (IntensityRange{-1024, 4095}));
  EXPECT_EQ(floating(0.1, 0.2), (IntensityRange{0, 1}));
  EXPECT_EQ(floating(-0.3, 4), (IntensityRange{-0.5, 4}));
  EXPECT_EQ(rounded_up({}), IntensityRanges{});
}

TEST(Ranges, WidenEachKindSeparately) {
  EXPECT_EQ(widest({.integer = {{5, 9}}}, {.integer = {{7, 20}}, .floating = {{0, 2}}}),
            (IntensityRanges{.integer = {{5, 20}}, .floating = {{0, 2}}}));
}

TEST(Decode, ExtremeShapesKeepAtLeastOnePixel) {
  EXPECT_EQ(decoded(encode_jpeg(picture(1, 1))).size(), cv::Size(1, 1));
  EXPECT_EQ(decoded(encode_png(picture(1, 50))).size(), cv::Size(1, 50));
  EXPECT_EQ(decoded(encode_jpeg(picture(5000, 1))).size(), cv::Size(512, 1));
  EXPECT_EQ(decoded(encode_png(picture(1, 5000))).size(), cv::Size(1, 512));
}

TEST(Decode, PixelsFromElsewhereAreCopied) {
  const cv::Mat pixels = picture();
  const cv::Mat window = pixels(cv::Rect(3, 4, 10, 12));
  const Image image = image_from_pixels(window, {});
  EXPECT_TRUE(image.pixels.isContinuous());
  EXPECT_EQ(difference(image.pixels, window), 0);
  EXPECT_NE(image_from_pixels(pixels, {}).pixels.data, pixels.data);
  EXPECT_THAT(error_from([] { image_from_pixels({}, {}); }), testing::HasSubstr("no pixels"));
}

TEST(Decode, HugeImagesTakeTurnsWithoutDeadlock) {
  const cv::Mat huge(5000, 6500, CV_8UC1, cv::Scalar(7));
  with_threads(4, [&] {
    parallel_for(6, [&](std::size_t) { EXPECT_EQ(image_from_pixels(huge, {}).pixels.size(), cv::Size(512, 394)); });
  });
}

}  // namespace
}  // namespace svmtool::test
