#include "audit/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace svmtool {
namespace {

/// Resampling and JPEG change the finest detail, so a cell must be the mean of this many pixels a side.
constexpr int kLeastCellPixels = 4;
/// Gradients with a smaller root mean square, in grey levels, are mostly rounding.
constexpr double kLeastContrast = 0.5;

/// Appends each cell's difference from the one `right` and `down` of it, less the mean of those differences.
void append_centred_differences(const cv::Mat& cells, int right, int down, std::vector<float>& values) {
  const cv::Rect from(0, 0, cells.cols - right, cells.rows - down);
  cv::Mat differences;
  cv::subtract(cells(from + cv::Point(right, down)), cells(from), differences);
  cv::subtract(differences, cv::mean(differences), differences);
  values.insert(values.end(), differences.ptr<float>(), differences.ptr<float>() + differences.total());
}

}  // namespace

Sketch::Sketch(const cv::Mat& pixels) {
  cv::Mat grey;
  cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
  cv::resize(grey, grey_, {kFinestSide, kFinestSide}, 0, 0, cv::INTER_AREA);
  const int shorter = std::min(pixels.rows, pixels.cols);
  while (reliable_side_ > kCoarsestSide && reliable_side_ * kLeastCellPixels > shorter) reliable_side_ /= 2;
}

std::vector<float> Sketch::gradients(int side) const {
  cv::Mat levels;
  cv::Mat cells;
  grey_.convertTo(levels, CV_32F);
  cv::resize(levels, cells, {side, side}, 0, 0, cv::INTER_AREA);

  std::vector<float> values;
  append_centred_differences(cells, 1, 0, values);
  append_centred_differences(cells, 0, 1, values);

  const double norm = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  const bool flat = norm < kLeastContrast * std::sqrt(static_cast<double>(values.size()));
  for (float& value : values) value = flat ? 0 : static_cast<float>(value / norm);
  return values;
}

bool Sketch::matches(const Sketch& other) const {
  const int side = std::min(reliable_side_, other.reliable_side_);
  const std::vector<float> ours = gradients(side);
  const std::vector<float> theirs = other.gradients(side);
  return std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0.0) >= kSameCorrelation;
}

}  // namespace svmtool
