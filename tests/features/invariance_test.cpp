#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <opencv2/imgproc.hpp>

#include "features/images.hpp"
#include "features/steps/described_image.hpp"

namespace svmtool::test {
namespace {

// Odd sides keep the pyramid's grid symmetric, and so small an image has every row sampled.
cv::Mat symmetric_scene() { return scene({49, 65}); }

TEST(Invariance, QuarterTurnsMatterOnlyToLbpAndLayout) {
  cv::Mat turned;
  cv::rotate(symmetric_scene(), turned, cv::ROTATE_90_CLOCKWISE);
  for (const std::string& name : parse_feature_set("rgb+rich+structure").descriptors) {
    const double moved = distance(symmetric_scene(), turned, name);
    if (name == "lbp" || name == "layout") {
      EXPECT_GT(moved, 0.2) << name;
    } else {
      EXPECT_LT(moved, 0.02) << name;
    }
  }
}

TEST(Invariance, MirroringMattersOnlyToLbp) {
  cv::Mat mirrored;
  cv::flip(symmetric_scene(), mirrored, 1);
  for (const std::string& name : parse_feature_set("rgb+rich+structure").descriptors) {
    EXPECT_EQ(distance(symmetric_scene(), mirrored, name) < 0.02, name != "lbp") << name;
  }
}

TEST(Invariance, BrightnessMattersOnlyToTheColourBlocks) {
  const cv::Mat image = scene({90, 70});
  const cv::Mat brighter = image + cv::Scalar::all(20);
  for (const std::string& name : parse_feature_set("rich+structure").descriptors) {
    EXPECT_EQ(distance(image, brighter, name) == 0, name != "hsv" && name != "quantiles") << name;
  }
}

TEST(Invariance, ALargerCopyIsReducedToTheSamePicture) {
  const cv::Mat image = scene({DescribedImage::kReducedSide, 100});
  cv::Mat larger;
  cv::resize(image, larger, {}, 4, 4, cv::INTER_NEAREST);
  EXPECT_EQ(features_of(larger, "rich"), features_of(image, "rich"));
}

TEST(Invariance, EveryInstructionSetGivesTheSameBits) {
  const cv::Mat image = scene({301, 203});
  const std::vector<float> expected = features_of(image, "rgb+rich+structure", 7);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(features_of(image, "rgb+rich+structure", 7), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);

  cv::setUseOptimized(false);
  EXPECT_EQ(features_of(image, "rgb+rich+structure", 7), expected) << "OpenCV's baseline code";
  cv::setUseOptimized(true);
}

TEST(GreyRule, SeesThroughColourNoise) {
  const cv::Mat grey = scene({120, 90}, true);
  cv::Mat noise(grey.size(), CV_16SC3);
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, 0, 3);
  cv::Mat gaussian;
  cv::add(grey, noise, gaussian, cv::noArray(), CV_8U);
  for (const cv::Mat& noisy : {with_noise(grey, 3.5), gaussian}) {
    EXPECT_TRUE(DescribedImage(noisy).is_grey());
    double total = 0;
    for (const std::string& name : rich_parts()) total += distance(grey, noisy, name);
    EXPECT_LT(total / static_cast<double>(rich_parts().size()), 0.2);
  }
}

TEST(GreyRule, ATintOrASmallPatchIsColour) {
  EXPECT_TRUE(DescribedImage(flat({9, 9}, {96, 100, 104})).is_grey());
  EXPECT_FALSE(DescribedImage(flat({9, 9}, {95, 100, 105})).is_grey());
  cv::Mat image = flat({100, 100}, cv::Scalar::all(90));
  image(cv::Rect(10, 10, 5, 5)) = cv::Scalar(0, 0, 255);
  EXPECT_TRUE(DescribedImage(image).is_grey());
  image(cv::Rect(10, 10, 11, 11)) = cv::Scalar(0, 0, 255);
  EXPECT_FALSE(DescribedImage(image).is_grey());
}

}  // namespace
}  // namespace svmtool::test
