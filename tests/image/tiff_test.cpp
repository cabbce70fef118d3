#include <gmock/gmock.h>
#include <tiff.h>

#include <opencv2/imgproc.hpp>

#include "image/encoders.hpp"
#include "image/pictures.hpp"

namespace svmtool::test {
namespace {

/// A one-row file of `width` samples of `bits` each, which `bytes` holds already packed.
std::string packed_tiff(const std::vector<std::uint8_t>& bytes, int width, int bits, TiffOptions options = {}) {
  options.tags.insert({{TIFFTAG_IMAGEWIDTH, width}, {TIFFTAG_BITSPERSAMPLE, bits}});
  return encode_tiff(row_of(bytes), options);
}

TEST(Tiff, StorageDoesNotChangeThePixels) {
  const cv::Mat pixels = picture();
  for (const cv::Mat& samples :
       {pixels, scaled(pixels, CV_16U, 257), scaled(pixels, CV_16F, 1 / 255.0), scaled(pixels, CV_64F, 1 / 255.0)}) {
    for (int choice = 0; choice < 16; ++choice) {
      const TiffOptions options{.planar = (choice & 1) != 0,
                                .big_tiff = (choice & 2) != 0,
                                .big_endian = (choice & 4) != 0,
                                .tile_side = (choice & 8) != 0 ? 32 : 0};
      EXPECT_EQ(difference(decoded(encode_tiff(samples, options)), pixels), 0) << samples.depth() << " " << choice;
    }
  }
}

TEST(Tiff, CompressionDoesNotChangeThePixels) {
  for (const int compression : {COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE}) {
    const std::string file = encode_tiff(picture(), {.tags = {{TIFFTAG_COMPRESSION, compression}}});
    EXPECT_EQ(difference(decoded(file), picture()), 0);
  }
}

TEST(Tiff, PackedSamples) {
  EXPECT_EQ(greys(decoded(packed_tiff({0b1010'0000}, 3, 1))), (Levels{255, 0, 255}));
  EXPECT_EQ(greys(decoded(packed_tiff({0b0001'1011}, 4, 2))), (Levels{0, 85, 170, 255}));
  EXPECT_EQ(greys(decoded(packed_tiff({0x1F}, 2, 4))), (Levels{17, 255}));
  const Image twelve = decode_image(packed_tiff({0x11, 0x1F, 0xFF}, 2, 12), {});
  EXPECT_EQ(greys(twelve.pixels), (Levels{17, 255}));
  EXPECT_EQ(twelve.seen.integer, (IntensityRange{0x111, 0xFFF}));
}

TEST(Tiff, SignedAndWideIntegers) {
  const Image scan = decode_image(encode_tiff(row_of<std::int16_t>({-100, 0, 155})), {.ranges = {{{-100, 155}}}});
  EXPECT_EQ(greys(scan.pixels), (Levels{0, 100, 255}));
  EXPECT_EQ(scan.seen.integer, (IntensityRange{-100, 155}));

  const cv::Mat wide = row_of<int>({-1, 7});
  EXPECT_EQ(decode_image(encode_tiff(wide), {}).seen.integer, (IntensityRange{-1, 7}));
  EXPECT_EQ(decode_image(encode_tiff(wide, {.tags = {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT}}}), {}).seen.integer,
            (IntensityRange{7, 4294967295}));
}

TEST(Tiff, MinIsWhiteIsInvertedWithinTheRange) {
  const TiffOptions inverted{.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}};
  EXPECT_EQ(greys(decoded(packed_tiff({0b1000'0000}, 2, 1, inverted))), (Levels{0, 255}));
  EXPECT_EQ(greys(decoded(encode_tiff(row_of<std::uint16_t>({273, 4095}), inverted), {.ranges = {{{0, 4095}}}})),
            (Levels{238, 0}));
}

TEST(Tiff, PaletteAndInk) {
  const TiffOptions palette{.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}},
                            .palette = {257, 1028, 514, 1285, 771, 1542}};
  EXPECT_EQ(levels(decoded(packed_tiff({0b0100'0000}, 2, 1, palette))), (Levels{3, 2, 1, 6, 5, 4}));

  const cv::Mat ink = row_of<cv::Vec4b>({{5, 155, 205, 51}});
  const TiffOptions cmyk{.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}}, .extra_sample = -1};
  EXPECT_EQ(levels(decoded(encode_tiff(ink, cmyk))), (Levels{40, 80, 200}));
  EXPECT_EQ(levels(decoded(encode_tiff(scaled(ink, CV_16U, 257), cmyk))), (Levels{40, 80, 200}));
}

TEST(Tiff, YCbCr) {
  cv::Mat converted;
  cv::cvtColor(picture(), converted, cv::COLOR_BGR2YCrCb);
  std::vector<cv::Mat> planes;
  cv::split(converted, planes);
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const TiffOptions options{.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR}, {TIFFTAG_ORIENTATION, orientation}}};
    EXPECT_LT(difference(decoded(encode_tiff(merged({planes[0], planes[2], planes[1]}), options)),
                         decoded(encode_png(picture(), {.orientation = orientation}))),
              1);
  }

  cv::cvtColor(picture(), converted, cv::COLOR_BGR2RGB);
  const TiffOptions jpeg{.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR},
                                  {TIFFTAG_COMPRESSION, COMPRESSION_JPEG},
                                  {TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB}}};
  EXPECT_LT(difference(decoded(encode_tiff(converted, jpeg)), picture()), 4);
}

TEST(Tiff, AFourthSampleIsWhatItsTagSays) {
  const cv::Mat pixels = row_of<cv::Vec4b>({{0, 20, 40, 51}});
  for (const cv::Mat& samples : {pixels, scaled(pixels, CV_16U, 257)}) {
    const auto read_as = [&](int extra) { return levels(decoded(encode_tiff(samples, {.extra_sample = extra}))); };
    EXPECT_EQ(read_as(EXTRASAMPLE_ASSOCALPHA), (Levels{204, 224, 244}));
    EXPECT_EQ(read_as(EXTRASAMPLE_UNASSALPHA), (Levels{204, 208, 212}));
    EXPECT_EQ(read_as(EXTRASAMPLE_UNSPECIFIED), (Levels{0, 20, 40}));
    EXPECT_EQ(read_as(-1), read_as(EXTRASAMPLE_UNASSALPHA));
  }
}

TEST(Tiff, OtherEncodingsAreNamed) {
  EXPECT_THAT(refusal(packed_tiff({1, 2, 3}, 1, 24)), testing::HasSubstr("TIFF of 24-bit integers"));
}

}  // namespace
}  // namespace svmtool::test
