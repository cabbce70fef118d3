#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <map>
#include <opencv2/imgproc.hpp>
#include <span>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "features/images.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"
#include "support/synthetic.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/features.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/resources.hpp"
#include "svmtool/training.hpp"

namespace svmtool::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string as_ppm(const cv::Mat& bgr) {
  cv::Mat rgb;
  cv::cvtColor(bgr, rgb, cv::COLOR_BGR2RGB);
  return fmt::format("P6 {} {} 255\n", rgb.cols, rgb.rows) + std::string(rgb.ptr<char>(), rgb.total() * 3);
}

/// A TIFF file with a page of one grey pixel for each of `levels`.
std::string grey_pages(const std::vector<std::uint8_t>& levels) {
  std::string file("II*\0\x08\0\0\0", 8);
  const auto put = [&](auto number) { file += bytes_of(std::span(&number, 1)); };
  for (std::size_t page = 0; page < levels.size(); ++page) {
    const auto pixel = static_cast<std::uint32_t>(file.size() + 2 + 6 * 12 + 4);
    put(std::uint16_t{6});
    for (const auto& [tag, value] :
         std::map<std::uint16_t, std::uint32_t>{{256, 1}, {257, 1}, {258, 8}, {262, 1}, {273, pixel}, {279, 1}}) {
      put(tag);
      put(std::uint16_t{4});
      put(std::uint32_t{1});
      put(value);
    }
    put(page + 1 < levels.size() ? pixel + 2 : 0U);
    put(std::uint16_t{levels[page]});
  }
  return file;
}

TEST(Extractor, ARegionOfAFileIsThatPartOfTheFullSizedPicture) {
  const TemporaryFolder folder;
  const std::vector<cv::Mat> frames{scene({900, 700}), mottled(cv::Scalar::all(99), 1, 800)};
  Dataset regions;
  Dataset cut_out;
  for (std::size_t f = 0; f < frames.size(); ++f) {
    const std::string path = folder.write(std::to_string(f), as_ppm(frames[f]));
    for (const cv::Rect region : {cv::Rect(5, 9, 40, 30), cv::Rect(100, 60, 700, 640)}) {
      regions.samples.push_back({.path = path, .region = region});
      regions.samples.push_back({.pixels = frames[f], .region = region});
      cut_out.samples.insert(cut_out.samples.end(), 2, {.pixels = frames[f](region).clone()});
    }
  }
  LoadOptions options;
  options.features.sets = {parse_feature_set("rgb+lbp")};
  const Features expected = extract_features(cut_out, options);
  ASSERT_EQ(expected.samples.size(), 8U);
  with_threads(4, [&] { EXPECT_EQ(extract_features(regions, options).vectors, expected.vectors); });
}

TEST(Extractor, ReadsTheFrameThatIsNamed) {
  const TemporaryFolder folder;
  const std::string path = folder.write("pages.tif", grey_pages({0, 255}));
  const Features data = extract_features({{{path}, {.path = path, .frame = 1}, {.path = path, .frame = 2}}});
  ASSERT_EQ(data.samples.size(), 2U);
  EXPECT_EQ(data.vectors(0, 0), 1);   // All black,
  EXPECT_EQ(data.vectors(1, 63), 1);  // and all white.
  EXPECT_THAT(data.skipped.at(0).reason, HasSubstr("no frame 2: the last is 1"));
}

TEST(Extractor, WhatIsNotInThePictureIsAFailureOfThatSampleAlone) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a.ppm", as_ppm(scene({20, 10})));
  Dataset images{{{path}, {.path = path, .frame = 1}, {.pixels = cv::Mat()}}};
  for (const cv::Rect region :
       {cv::Rect(1, 0, 20, 10), cv::Rect(-1, 0, 5, 5), cv::Rect(0, 0, 0, 5), cv::Rect(9, 9, INT_MAX, 1)}) {
    images.samples.push_back({.path = path, .region = region});
  }
  const Features data = extract_features(images);
  EXPECT_EQ(data.samples.size(), 1U);
  ASSERT_EQ(data.skipped.size(), 6U);
  EXPECT_THAT(data.skipped[2].reason, HasSubstr("20x10 at 1,0 is not inside the frame of 20x10"));
}

TEST(Extractor, HandsOnBoundedBatchesInOrder) {
  std::vector<Sample> samples(1100);
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples[i].pixels = cv::Mat(1, 1, CV_8UC1, cv::Scalar(i % 2 == 0 ? 0 : 255));
  Indices firsts;
  with_threads(2, [&] {
    Extractor(image_space(parse_feature_set("rgb"))).extract(samples, [&](Batch& batch) {
      firsts.push_back(batch.first);
      for (std::size_t i = 0; i < batch.vectors.rows(); ++i) ASSERT_EQ(batch.vectors(i, i % 2 * 63), 1);
    });
  });
  EXPECT_THAT(firsts, ElementsAre(0, 512, 1024));
}

TEST(FeatureFile, KeepsEveryKindOfTargetAndEachSamplesPlace) {
  Features data = blobs({5}, 0);
  data.samples[1] = {.path = "a.tif", .frame = 3, .region = cv::Rect(0, 2, 30, 40)};
  data.samples[2].target = 2.5;
  data.samples[3].target = std::vector<std::string>{"sea", "sky"};
  data.samples[4].target = std::vector<std::string>();
  const TemporaryFolder folder;
  save_features(data, folder / "x.features");
  const Features back = load_features({folder / "x.features"});
  EXPECT_TRUE(std::ranges::equal(back.samples, data.samples, {}, &Sample::target, &Sample::target));
  EXPECT_EQ(back.samples[1].name(), "a.tif frame 3 30x40 at 0,2");
  EXPECT_FALSE(back.samples[0].region);
  EXPECT_THAT(error_from([&] { train(back); }), HasSubstr("sample 2 (\"a.tif frame 3 30x40 at 0,2\") has no class"));
}

}  // namespace
}  // namespace svmtool::test
