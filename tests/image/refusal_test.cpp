// Files that are not whole images: what is said about them, how much it costs, and how they are told from notes.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <tiff.h>

#include <map>

#include "base/random.hpp"
#include "image/encoders.hpp"
#include "image/format.hpp"
#include "image/pictures.hpp"

namespace svmtool::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

/// One picture in every format, by name.
std::map<std::string, std::string> one_of_each() {
  const cv::Mat pixels = picture();
  std::map<std::string, std::string> files = {
      {"JPEG", encode_jpeg(pixels, 95)},
      {"progressive JPEG", encode_jpeg(pixels, {.progressive = true})},
      {"arithmetic JPEG", encode_jpeg(pixels, {.arithmetic = true})},
      {"PNG", encode_png(pixels)},
      {"TIFF", encode_tiff(pixels)},
      {"tiled TIFF", encode_tiff(pixels, {.tile_side = 32})},
      {"WebP", encode_webp(pixels)},
      {"GIF", encode_gif({pixels})},
      {"BMP", encode_bmp(pixels)},
      {"PNM", encode_pnm(pixels)},
      {"HEIC", encode_heif(pixels, HeifCodec::kHevc)},
      {"AVIF", encode_heif(pixels, HeifCodec::kAv1)},
  };
  std::erase_if(files, [](const auto& entry) { return entry.second.empty(); });
  return files;
}

/// A little-endian TIFF with these tags of one number each, and a few bytes of pixels at offset 8.
std::string bare_tiff(const std::map<int, int>& tags) {
  std::string file = "II*\0"s + little_endian(24, 4) + std::string(16, '\x80') + little_endian(tags.size(), 2);
  for (const auto& [tag, value] : tags) {
    file += little_endian(tag, 2) + little_endian(TIFF_LONG, 2) + little_endian(1, 4) + little_endian(value, 4);
  }
  return file + little_endian(0, 4);
}

long peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

TEST(Refusal, SaysWhatTheFileIs) {
  EXPECT_THAT(refusal(""), HasSubstr("empty"));
  EXPECT_THAT(refusal("\n<!DOCTYPE HTML><title>404</title>"), HasSubstr("a web page, not an image"));
  EXPECT_THAT(refusal("\xFF\x0A\xFA\x7F"), HasSubstr("cannot read: JPEG XL"));
  EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
  EXPECT_THAT(refusal("some notes"), HasSubstr("not an image"));
}

TEST(Refusal, ACutFileIsRefusedUnlessEveryPixelIsThere) {
  for (const auto& [name, file] : one_of_each()) {
    const cv::Mat whole = decoded(file);
    for (std::size_t size = 32; size < file.size(); size += size + 300 < file.size() ? 37 : 1) {
      const std::string cut = file.substr(0, size);
      if (const std::string reason = refusal(cut); reason == "no error") {
        ASSERT_EQ(difference(decoded(cut), whole), 0) << name << " at " << size << " of " << file.size();
      } else {
        ASSERT_THAT(reason, HasSubstr("cut off")) << name << " at " << size << " of " << file.size();
      }
    }
  }
}

TEST(Refusal, NoCodecPrintsOrCrashesOnDamage) {
  Random random(1);
  for (const auto& [name, file] : one_of_each()) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    for (int trial = 0; trial < 150; ++trial) {
      std::string altered = file;
      altered[random.below(file.size())] = static_cast<char>(random.below(256));
      refusal(altered, {.max_pixels = 100'000});
      refusal(file.substr(0, random.below(file.size())));
    }
    const std::string printed = testing::internal::GetCapturedStderr();
    EXPECT_EQ(testing::internal::GetCapturedStdout() + printed, "") << name;
  }
}

TEST(Limits, PixelsAreCountedFromTheHeaderInEveryFormat) {
  for (const auto& [name, file] : one_of_each()) {
    EXPECT_THAT(refusal(file, {.max_pixels = 70 * 66 - 1}),
                AllOf(HasSubstr("70 x 66"), HasSubstr("`max_pixels` is 4619")))
        << name;
    EXPECT_EQ(refusal(file, {.max_pixels = 70 * 66}), "no error") << name;
  }
  EXPECT_THAT(refusal("P5 4000000000 4000000000 255\n"), HasSubstr("too many pixels"));
  EXPECT_THAT(refusal("P5 1000001 1 255\n"), HasSubstr("the limit for a side is 1000000"));
  EXPECT_THAT(refusal("P5 0 1 255\n"), HasSubstr("no pixels"));
}

TEST(Limits, ATinyFileThatDeclaresAHugeSizeFailsInLittleMemory) {
  constexpr int kSide = 0x3A3A;  // 222 megapixels, in either byte order.
  const std::string sides = little_endian(kSide, 2) + little_endian(kSide, 2);
  std::string jpeg = encode_jpeg(picture(), 95);
  std::string progressive = encode_jpeg(picture(), {.progressive = true});
  std::string gif = encode_gif({picture()});
  const std::map<int, int> tiff = {{TIFFTAG_BITSPERSAMPLE, 16},   {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                                   {TIFFTAG_IMAGEWIDTH, kSide},   {TIFFTAG_IMAGELENGTH, kSide},
                                   {TIFFTAG_SAMPLESPERPIXEL, 3},  {TIFFTAG_STRIPOFFSETS, 8},
                                   {TIFFTAG_STRIPBYTECOUNTS, 16}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}};
  std::map<int, int> tiled = tiff;
  tiled.insert({{TIFFTAG_TILEWIDTH, 32768}, {TIFFTAG_TILELENGTH, 32768}});

  const long before = peak_megabytes();
  for (const std::string& file : {jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, sides),
                                  progressive.replace(progressive.find("\xFF\xC2") + 5, 4, sides),
                                  gif.replace(gif.find(",\0\0\0\0"s) + 5, 4, sides), bmp_header(kSide, kSide, 24),
                                  "P6 15000 15000 65535\n1"s, bare_tiff(tiff)}) {
    EXPECT_THAT(refusal(file), testing::AnyOf(HasSubstr("cut off"), HasSubstr("damaged")));
  }
  EXPECT_THAT(refusal(bare_tiff(tiled)), HasSubstr("over 128 MiB"));
  EXPECT_LT(peak_megabytes() - before, 300);
}

TEST(Format, EveryImageHasASignature) {
  for (const auto& [name, file] : one_of_each()) {
    EXPECT_TRUE(has_image_signature(file.substr(0, kSignatureBytes))) << name;
  }
  EXPECT_TRUE(has_image_signature("P6\n# " + std::string(100, 'x')));
  EXPECT_TRUE(has_image_signature("8BPS\0\1"s));
}

TEST(Format, NotesAndVideosHaveNone) {
  for (const std::string& head :
       {""s, "P"s, "BMW photographs from the spring show"s, "P1 is the first plate"s, "P1 3 samples"s, "P2\n"s,
        "P1 2024 05 notes"s, "P3 # " + std::string(100, 'x'), "GIF files go here"s, "RIFF\0\0\0\0WAVEfmt "s,
        "\0\0\0\x14"s + "ftypisom\0\0\0\0mp41"s}) {
    EXPECT_FALSE(has_image_signature(head)) << head;
  }
}

TEST(Format, ExtensionsMatchInAnyCase) {
  for (const char* name : {"a.JPG", "a.b.Jpeg", "x.heic", "x.jxl"}) EXPECT_TRUE(has_image_extension(name)) << name;
  for (const char* name : {"jpg", "a.jpg.xmp", "a.", "notes.txt"}) EXPECT_FALSE(has_image_extension(name)) << name;
}

}  // namespace
}  // namespace svmtool::test
