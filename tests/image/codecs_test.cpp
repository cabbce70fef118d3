// What is particular to one format. TIFF has a file of its own.
#include <gmock/gmock.h>

#include "image/encoders.hpp"
#include "image/pictures.hpp"

namespace svmtool::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

TEST(Jpeg, EveryCodingOfAPictureGivesTheSamePixels) {
  const cv::Mat baseline = decoded(encode_jpeg(picture(), 95));
  EXPECT_LT(difference(baseline, picture()), 3);
  EXPECT_EQ(difference(decoded(encode_jpeg(picture(), {.progressive = true})), baseline), 0);
  EXPECT_EQ(difference(decoded(encode_jpeg(picture(), {.arithmetic = true})), baseline), 0);
}

TEST(Jpeg, GreyAndInkBecomeBgr) {
  EXPECT_EQ(levels(decoded(encode_jpeg(cv::Mat(1, 1, CV_8UC1, 90), 100))), (Levels{90, 90, 90}));
  const cv::Mat ink(16, 16, CV_8UC4, cv::Scalar(250, 100, 50, 204));
  const cv::Mat light(16, 16, CV_8UC3, cv::Scalar(40, 80, 200));
  EXPECT_LT(difference(decoded(encode_jpeg(ink)), light), 1.5);
  EXPECT_LT(difference(decoded(encode_jpeg(ink, {.ycck = true})), light), 1.5);
}

TEST(Jpeg, ReducedDecodingGivesTheSizeAndLookOfOtherFormats) {
  const cv::Mat pixels = picture(1001, 603);
  for (const int side : {1000, 500, 250, 125, 64}) {
    EXPECT_LT(difference(decoded(encode_jpeg(pixels, 95), {.max_side = side}),
                         decoded(encode_bmp(pixels), {.max_side = side})),
              2);
  }
}

TEST(Jpeg, HarmlessFaultsPass) {
  for (const bool progressive : {false, true}) {
    const std::string file = encode_jpeg(picture(), {.progressive = progressive});
    const std::string unended = file.substr(0, file.size() - 2);
    for (const std::string& odd : {unended, file + "trailer", unended + std::string(40, 'x') + "\xFF\xD9",
                                   std::string(file).insert(file.find("\xFF\xDB"), "stray")}) {
      EXPECT_EQ(difference(decoded(odd), decoded(file)), 0);
    }
  }
}

TEST(Jpeg, MissingPixelsAreNeverFilledIn) {
  const std::string file = encode_jpeg(picture(), 95);
  EXPECT_THAT(refusal(std::string(file).erase(file.size() - 200, 150)), HasSubstr("damaged"));
  const std::string progressive = encode_jpeg(picture(), {.progressive = true});
  EXPECT_THAT(refusal(progressive.substr(0, progressive.rfind("\xFF\xDA"))), HasSubstr("cut off"));
}

TEST(Jpeg, ScansAreBounded) {
  // The last scan refines the one before, and cannot be repeated. The first can.
  std::string file = encode_jpeg(picture(), {.progressive = true});
  const std::size_t start = file.find("\xFF\xDA");
  std::string scan = file.substr(start, file.find("\xFF\xC4", start) - start);
  scan[13] = '\0';  // All the bits at once.
  file.resize(start);
  for (int i = 0; i < 200; ++i) file += scan;
  EXPECT_THAT(refusal(file + "\xFF\xD9"), HasSubstr("over 100 scans"));
}

TEST(Jpeg, OtherEncodingsAreNamed) {
  const std::string file = encode_jpeg(picture(), 95);
  const std::size_t frame = file.find("\xFF\xC0");
  EXPECT_THAT(refusal(std::string(file).replace(frame + 4, 1, "\x0C")), HasSubstr("12-bit JPEG"));
  EXPECT_THAT(refusal(std::string(file).replace(frame + 1, 1, "\xC5")), HasSubstr("hierarchical JPEG"));
}

TEST(Jpeg, EncoderRefusesWhatItCannotHold) {
  EXPECT_THAT(error_from([] { encode_jpeg(cv::Mat(1, 1, CV_16UC3), 90); }), HasSubstr("8-bit"));
  EXPECT_THAT(error_from([] { encode_jpeg(picture(70000, 1), 90); }), HasSubstr("cannot encode"));
}

TEST(Gif, TheFirstFrameIsRead) { EXPECT_EQ(difference(decoded(encode_gif({picture(), ~picture()})), picture()), 0); }

TEST(Gif, CanvasOutsideTheFrameIsWhite) {
  const std::string file = encode_gif({row_of<cv::Vec3b>({{9, 9, 9}})}).replace(6, 1, "\x02");
  EXPECT_EQ(greys(decoded(file)), (Levels{9, 255}));
}

class Heif : public testing::TestWithParam<HeifCodec> {
 protected:
  void SetUp() override {
    if (encode_heif(picture(), GetParam()).empty()) GTEST_SKIP() << "libheif lacks the encoder";
  }
};
INSTANTIATE_TEST_SUITE_P(HeicAndAvif, Heif, testing::Values(HeifCodec::kHevc, HeifCodec::kAv1));

TEST_P(Heif, IsTurnedOnce) {
  if (encode_heif(picture(), GetParam(), 6).find("irot") == std::string::npos)
    GTEST_SKIP() << "this libheif writes no rotation, as 1.17 does not in AVIF";
  for (const int orientation : {1, 3, 6}) {
    const cv::Mat shown = decoded(encode_png(picture(), {.orientation = orientation}));
    EXPECT_LT(difference(decoded(encode_heif(picture(), GetParam(), orientation)), shown), 3) << orientation;
  }
}

TEST_P(Heif, IsLaidOverWhite) {
  const cv::Mat pixels(64, 64, CV_8UC4, cv::Scalar(0, 100, 200, 51));
  EXPECT_LT(difference(decoded(encode_heif(pixels, GetParam())), decoded(encode_png(pixels))), 2);
}

TEST_P(Heif, TwelveBitsAreScaledAndNotReported) {
  const Image image = decode_image(encode_heif(scaled(picture(), CV_16U, 4095 / 255.0), GetParam()), {});
  EXPECT_LT(difference(image.pixels, picture()), 3);
  EXPECT_EQ(image.seen, IntensityRanges{});
}

const std::string kGreyPalette = "\x0A\x0A\x0A\0\x14\x14\x14\0\x1E\x1E\x1E\0"s;  // 10, 20 and 30.

TEST(Bmp, PalettesOfEveryDepth) {
  EXPECT_EQ(greys(decoded(bmp_header(3, 1, 1, 0, 12) + kGreyPalette + "\xA0")), (Levels{20, 10, 20}));
  EXPECT_EQ(greys(decoded(bmp_header(3, 1, 4, 0, 12) + kGreyPalette + "\x21\xF0")), (Levels{30, 20, 0}));
  EXPECT_EQ(greys(decoded(bmp_header(1, -2, 8, 0, 12) + kGreyPalette + "\1\0\0\0\2"s)), (Levels{20, 30}));
}

TEST(Bmp, RunLengths) {
  // Bottom row: three literal pixels and a run of one. Top row: a jump of one, and a run of three.
  const std::string runs = "\0\3\2\1\2\0\1\1\0\0\0\2\1\0\3\2\0\1"s;
  EXPECT_EQ(greys(decoded(bmp_header(4, 2, 8, 1, 12) + kGreyPalette + runs)), (Levels{10, 30, 30, 30, 30, 20, 30, 20}));
  EXPECT_EQ(greys(decoded(bmp_header(3, 1, 4, 2, 12) + kGreyPalette + "\3\x12")), (Levels{20, 30, 20}));
  EXPECT_THAT(refusal(bmp_header(4, 2, 8, 1, 12) + kGreyPalette + runs.substr(0, 10)), HasSubstr("cut off"));
  EXPECT_THAT(refusal(bmp_header(9000, 9000, 8, 1, 12) + kGreyPalette + "\0\1"s), HasSubstr("pixels are missing"));
}

TEST(Bmp, Masks) {
  const std::string masks = little_endian(0xF800, 4) + little_endian(0x7E0, 4) + little_endian(0x1F, 4);
  EXPECT_EQ(levels(decoded(bmp_header(1, 1, 16, 3, 12) + masks + little_endian(0xF810, 2))), (Levels{132, 0, 255}));
  EXPECT_EQ(levels(decoded(bmp_header(1, 1, 16) + little_endian(0x3E0, 2))), (Levels{0, 255, 0}));
  EXPECT_EQ(levels(decoded(bmp_header(1, 1, 32) + "\1\2\3\0"s)), (Levels{1, 2, 3}));
  EXPECT_THAT(refusal(bmp_header(1, 1, 0, 4)), HasSubstr("BMP with compression 4"));
}

TEST(Pnm, EveryVariant) {
  EXPECT_EQ(greys(decoded("P1\n# note\n3 1\n10 1")), (Levels{0, 255, 0}));
  EXPECT_EQ(greys(decoded("P2 3 1 15\n0 5 # note\n15\n")), (Levels{0, 85, 255}));
  EXPECT_EQ(levels(decoded("P3 1 1 255 1 2 3")), (Levels{3, 2, 1}));
  EXPECT_EQ(greys(decoded("P4 2 2\n\x80\x40")), (Levels{0, 255, 255, 0}));
  EXPECT_EQ(greys(decoded("P5 2 1 255\n\n#")), (Levels{'\n', '#'}));
  EXPECT_EQ(greys(decoded("Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\x80\x3E"s)), (Levels{64, 255}));
}

TEST(Pnm, DeepSamplesSpanTheDeclaredLargestValue) {
  const Image image = decode_image("P5 2 1 1023\n\x01\x55\x03\xFF", {});
  EXPECT_EQ(greys(image.pixels), (Levels{85, 255}));
  EXPECT_EQ(image.seen.integer, (IntensityRange{341, 1023}));
}

TEST(Pnm, ImpossibleValuesAreDamage) {
  for (const char* file : {"P2 1 1 0 0", "P2 1 1 15 16", "P2 1 1 15 x", "P2 99999999999 1 15 0"}) {
    EXPECT_THAT(refusal(file), HasSubstr("damaged")) << file;
  }
}

}  // namespace
}  // namespace svmtool::test
