#include <gmock/gmock.h>

#include "features/images.hpp"
#include "support/errors.hpp"
#include "svmtool/base/parallel.hpp"

namespace svmtool::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

TEST(FeatureSet, KeepsTheOrderAndDropsRepeats) {
  const FeatureSet set = parse_feature_set("lbp+rgb+lbp");
  EXPECT_EQ(set.name, "lbp+rgb+lbp");
  EXPECT_THAT(set.descriptors, ElementsAre("lbp", "rgb"));
  EXPECT_EQ(parse_feature_set("rich+hsv").descriptors, rich_parts());
}

TEST(FeatureSet, KeepsTheNamesThatScriptsUse) {
  EXPECT_THAT(feature_names(), IsSupersetOf({"rgb", "hsv", "lbp", "rilbp", "structure", "covariance", "rich"}));
}

TEST(FeatureSet, ListsTheKnownNamesAfterAnUnknownOne) {
  EXPECT_THAT(error_from([] { parse_feature_set("hsv+sift"); }), AllOf(HasSubstr("\"sift\""), HasSubstr("rgb, hsv")));
  for (const char* text : {"", "+", "rgb+", "RGB"}) EXPECT_THROW(parse_feature_set(text), UsageError) << text;
}

TEST(FeatureSet, BlocksNeedDescriptorsAndBinsInRange) {
  const std::vector<std::string> rgb{"rgb"};
  EXPECT_EQ(total_size(descriptor_blocks(rgb, 5)), 125U);
  EXPECT_THROW(descriptor_blocks(rgb, kMinBins - 1), UsageError);
  EXPECT_THROW(descriptor_blocks(rgb, kMaxBins + 1), UsageError);
  EXPECT_THROW(descriptor_blocks(std::vector<std::string>{"rich"}, kDefaultBins), Error);
}

TEST(Extract, ABlockDoesNotDependOnItsCompany) {
  const cv::Mat image = scene({300, 200});
  std::vector<float> joined;
  for (const std::string& name : rich_parts()) {
    const std::vector<float> block = features_of(image, name);
    joined.insert(joined.end(), block.begin(), block.end());
  }
  EXPECT_EQ(features_of(image, "rich"), joined);
}

TEST(Extract, GivesTheSameValuesOnEveryThread) {
  const cv::Mat image = scene({300, 200});
  const std::vector<float> expected = features_of(image, "rich");
  parallel_for(8, [&](std::size_t /*i*/) { EXPECT_EQ(features_of(image, "rich"), expected); });
}

TEST(Extract, RefusesWhatItsContractRulesOut) {
  EXPECT_THROW(features_of(cv::Mat(), "rgb"), std::invalid_argument);
  EXPECT_THROW(features_of(cv::Mat::zeros(4, 4, CV_8UC1), "rgb"), std::invalid_argument);
  EXPECT_THROW(features_of(scene({8, 8}).colRange(0, 4), "rgb"), std::invalid_argument);
  std::vector<float> too_short(63);
  EXPECT_THROW(extract_features(scene({8, 8}), std::vector<std::string>{"rgb"}, 4, too_short), std::invalid_argument);
}

}  // namespace
}  // namespace svmtool::test
