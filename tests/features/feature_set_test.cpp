#include <gmock/gmock.h>

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "features/images.hpp"
#include "support/errors.hpp"
#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"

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
  const FeatureSet rgb = parse_feature_set("rgb");
  EXPECT_EQ(image_space(rgb, {5}).dimensions(), 125U);
  EXPECT_THROW(image_space(rgb, {kMinBins - 1}), UsageError);
  EXPECT_THROW(image_space(rgb, {kMaxBins + 1}), UsageError);
  EXPECT_THROW(image_space({"rich", {"rich"}}), Error);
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

}  // namespace
}  // namespace svmtool::test
