#include "features/plain.hpp"

#include <gtest/gtest.h>

#include "features/images.hpp"

namespace svmtool::test {
namespace {

TEST(PlainVersion, RgbIsExactForEveryNumberOfBins) {
  const cv::Mat_<cv::Vec3b> image = with_noise(flat({301, 33}, cv::Scalar::all(128)), 140);
  for (int bins = kMinBins; bins <= kMaxBins; ++bins) {
    std::vector<double> shares(bins * bins * bins);
    for (const cv::Vec3b& p : image)
      ++shares[(p[2] * bins / 256 * bins + p[1] * bins / 256) * bins + p[0] * bins / 256];
    for (double& share : shares) share /= static_cast<double>(image.total());
    EXPECT_EQ(features_of(image, "rgb", bins), std::vector<float>(shares.begin(), shares.end())) << bins;
  }
}

class PlainVersionOf : public ::testing::TestWithParam<std::string> {
 protected:
  /// Fixed-point rounding may move a block by a small part of its spread on photographs, which is 4 floors.
  /// `structure` moves most, as whole regions of gentle slope lie near the borders of its bins.
  static void compare(const cv::Mat& image, bool grey) {
    const std::vector<float> fast = features_of(image, GetParam());
    const std::vector<double> plain = plain_descriptor(GetParam(), image, grey);
    ASSERT_EQ(fast.size(), plain.size());
    const double floor = image_space(parse_feature_set(GetParam())).blocks.front().spread_floor;
    EXPECT_LT(cv::norm(std::vector<double>(fast.begin(), fast.end()), plain) / (4 * floor),
              GetParam() == "structure" ? 0.15 : 0.05);
  }
};

TEST_P(PlainVersionOf, AColourScene) { compare(with_noise(scene({67, 58}), 12), false); }
TEST_P(PlainVersionOf, AGreyScene) { compare(with_noise(scene({67, 58}, true), 3), true); }

// Saturated patches take every 16-bit sum to its limit, and at this size only some rows are sampled.
TEST_P(PlainVersionOf, TheHarshestContrast) {
  const cv::Mat corners = with_noise(flat({48, 32}, cv::Scalar::all(128)), 1e4);
  compare(paint({192, 128}, [&](int x, int y) { return corners.at<cv::Vec3b>(y / 4, x / 4); }), false);
}

INSTANTIATE_TEST_SUITE_P(Descriptors, PlainVersionOf,
                         ::testing::ValuesIn(parse_feature_set("rich+structure").descriptors),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace svmtool::test
