#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

#include "base/random.hpp"
#include "kernel/vector_math.hpp"
#include "pixels/filters.hpp"
#include "pixels/least_squares.hpp"
#include "pixels/patch_layout.hpp"
#include "tasks/counting/dots.hpp"

namespace svmtool {
namespace {

TEST(Filters, GiveTheSlopeAndCurvaturesOfAQuadraticSurface) {
  // The Hessian of 0.03 x² - 0.01 y² + 0.03 xy has the eigenvalues 0.07 and -0.03, and smoothing only adds a constant.
  cv::Mat_<float> plane(101, 101);
  plane.forEach([](float& value, const int* at) {
    const double x = at[1] - 50;
    const double y = at[0] - 50;
    value = static_cast<float>(0.03 * x * x - 0.01 * y * y + 0.03 * x * y + 3 * x + 4 * y);
  });
  const cv::Rect middle(50, 50, 1, 1);
  const cv::Rect around = grown(middle, filter_reach(kFilterScales.size()));
  const FilterWindow window(std::vector<cv::Mat_<float>>{plane(around).clone()}, {}, around, middle,
                            kFilterScales.size());
  Matrix<float> features(filter_count(1, kFilterScales.size()), 1);
  window.describe({0, 0}, features.view());
  for (std::size_t scale = 0; scale < kFilterScales.size(); ++scale) {
    EXPECT_NEAR(features(1 + 5 * scale, 0), 0.02 * std::pow(kFilterScales.at(scale), 2), 0.15);
    EXPECT_NEAR(features(2 + 5 * scale, 0), 5, 1e-3);
    EXPECT_NEAR(features(3 + 5 * scale, 0), 0.07, 1e-3);
    EXPECT_NEAR(features(4 + 5 * scale, 0), -0.03, 1e-3);
  }
}

TEST(Filters, SeeNoEdgeAtNoData) {
  cv::Mat_<float> plane(20, 20, 7.0F);
  cv::Mat missing = cv::Mat::zeros(20, 20, CV_8U);
  missing.colRange(0, 10) = 255;
  plane.setTo(0, missing);
  const cv::Rect all(0, 0, 20, 20);
  Matrix<float> features(filter_count(1, 3), 1);
  FilterWindow(std::vector{plane}, missing, all, all, 3).describe({10, 10}, features.view());
  for (std::size_t k = 0; k < features.rows(); ++k)
    EXPECT_NEAR(features(k, 0), k == 0 || k % 5 == 1 ? 7 : 0, 1e-3) << k;
}

TEST(RoughLog, IsWithinAFewMillionths) {
  std::vector<float> inputs{0.5F};
  while (inputs.back() < 1e6F) inputs.push_back(1.01F * inputs.back());
  std::vector<float> values = inputs;
  vector_math::rough_log(values);
  for (std::size_t i = 0; i < inputs.size(); ++i) EXPECT_NEAR(values[i], std::log(std::max(inputs[i], 1.0F)), 2e-6);
}

TEST(LeastSquares, LearnsAFunctionWithItsWeightsAndForgetsAHeldOutFold) {
  // Fold 1 has the same function plus 1, at three times the weight.
  Random random(0);
  Examples examples;
  for (std::size_t i = 0; i < 3000; ++i) {
    const cv::Matx12f point(static_cast<float>(4 * random.uniform()), static_cast<float>(random.uniform()));
    examples.rows.push_back(cv::Mat(point));
    examples.targets.push_back(std::sin(point(0)) + point(1) + static_cast<float>(i % 2));
    examples.weights.push_back(i % 2 == 0 ? 1 : 3);
    examples.folds.push_back(i % 2);
  }
  const LeastSquares fit(examples, {.landmarks = 50, .folds = 2}, Observer::none());
  const cv::Mat probe(cv::Matx12f(2, 0.5F));
  const double truth = std::sin(2.0) + 0.5;
  EXPECT_NEAR(fit.solve(1e-6, 1).score_rows(probe)(0), truth, 0.01);
  EXPECT_NEAR(fit.solve(1e-6, 0).score_rows(probe)(0), truth + 1, 0.01);
  EXPECT_NEAR(fit.solve(1e-3).score_rows(probe)(0), truth + 0.75, 0.08);
}

TEST(PatchLayout, HasWindowsThatOverlapAndDoNotDependOnTheArea) {
  const PatchLayout layout{{1000, 130}, 7};
  const std::vector<cv::Rect> all = layout.windows_near({{}, layout.pixels});
  cv::Mat_<int> covered(layout.grid().size(), 0);
  for (const cv::Rect& window : all) {
    EXPECT_LE(std::max(window.width, window.height), PatchLayout::kWindow);
    covered(window) += 1;
  }
  EXPECT_EQ(cv::countNonZero(covered), 143 * 19);
  EXPECT_EQ(all[0].br().x - all[1].x, 2);
  EXPECT_THAT(layout.windows_near({300, 5, 200, 9}), testing::IsSubsetOf(all));
}

TEST(Dots, MatchTheNearestObjectOfTheirKindOnce) {
  const std::vector<Dot> dots{{{10, 10}, 0}, {{16, 10}, 0}, {{50, 50}, 1}};
  const std::vector<FoundObject> objects{{{14, 10}, 0}, {{17, 10}, 0}, {{50, 50}, 0}, {{19, 10}, 0}};
  const DotMatches matches = match_dots(dots, objects, 5);
  EXPECT_EQ(matches.of_dots, (std::vector{true, true, false}));
  EXPECT_EQ(matches.of_objects, (std::vector{true, true, false, false}));
}

}  // namespace
}  // namespace svmtool
