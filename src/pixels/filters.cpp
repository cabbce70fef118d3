#include "pixels/filters.hpp"

#include <cmath>
#include <iterator>
#include <opencv2/imgproc.hpp>

namespace svmtool {
namespace {

int gaussian_radius(double scale) { return cvCeil(3 * scale); }

/// `plane`, which covers `around`, mirrored outwards until it covers `whole`.
cv::Mat_<float> mirrored_out(const cv::Mat& plane, const cv::Rect& around, const cv::Rect& whole) {
  cv::Mat wider;
  cv::copyMakeBorder(plane, wider, around.y - whole.y, whole.br().y - around.br().y, around.x - whole.x,
                     whole.br().x - around.br().x, cv::BORDER_REFLECT);
  return wider;
}

/// `part` is a view, and OpenCV takes the pixels around it from its parent.
cv::Mat_<float> smoothed(const cv::Mat& part, double scale) {
  const cv::Mat taps = cv::getGaussianKernel(2 * gaussian_radius(scale) + 1, scale, CV_32F);
  cv::Mat result;
  cv::sepFilter2D(part, result, CV_32F, taps, taps);
  return result;
}

/// The slope is the length of the gradient, and the curvatures are the eigenvalues of the Hessian.
void differentiate(const float* __restrict above, const float* __restrict here, const float* __restrict below,
                   std::size_t count, float* __restrict slope, float* __restrict most, float* __restrict least) {
  for (std::size_t i = 0; i < count; ++i) {
    const float dx = 0.5F * (here[i + 2] - here[i]);
    const float dy = 0.5F * (below[i + 1] - above[i + 1]);
    const float xx = here[i + 2] + here[i] - 2 * here[i + 1];
    const float yy = below[i + 1] + above[i + 1] - 2 * here[i + 1];
    const float xy = 0.25F * ((below[i + 2] - below[i]) - (above[i + 2] - above[i]));
    const float gap = std::sqrt(0.25F * (xx - yy) * (xx - yy) + xy * xy);
    slope[i] = std::sqrt(dx * dx + dy * dy);
    most[i] = 0.5F * (xx + yy) + gap;
    least[i] = 0.5F * (xx + yy) - gap;
  }
}

}  // namespace

int filter_reach(std::size_t scales) {
  return scales == 0 ? 0 : gaussian_radius(kFilterScales.at(scales - 1)) + gaussian_radius(kFilterScales.front());
}

FilterWindow::FilterWindow(std::span<const cv::Mat_<float>> planes, const cv::Mat& missing, const cv::Rect& around,
                           const cv::Rect& area, std::size_t scales) {
  const cv::Rect inside = area - around.tl();
  if (!missing.empty()) missing_ = missing(inside).clone();
  for (const cv::Mat_<float>& plane : planes) own_.push_back(plane(inside).clone());
  if (scales == 0 || (!missing_.empty() && cv::countNonZero(missing_) == area.area())) return;

  const cv::Rect whole = grown(area, filter_reach(scales));
  std::vector<cv::Mat_<float>> padded;
  for (const cv::Mat_<float>& plane : planes.first(std::min(planes.size(), kMaxFilteredChannels)))
    padded.push_back(mirrored_out(plane, around, whole));
  // No-data takes no part in a mean, which is divided by the weight of the measured pixels.
  cv::Mat measured;
  if (!missing.empty()) {
    missing.convertTo(measured, CV_32F, -1.0 / 255, 1);
    measured = mirrored_out(measured, around, whole);
  }
  const auto means_at = [&](double scale, std::span<const cv::Mat_<float>> of, const cv::Rect& where) {
    const cv::Mat weight = measured.empty() ? cv::Mat() : cv::Mat(cv::max(smoothed(measured(where), scale), 1e-6));
    std::vector<cv::Mat_<float>> means;
    for (const cv::Mat_<float>& plane : of) {
      means.push_back(smoothed(plane(where), scale));
      if (!weight.empty()) cv::divide(means.back(), weight, means.back());
    }
    return means;
  };
  std::vector<cv::Mat_<float>> roughness = means_at(kFilterScales.front(), padded, {{}, whole.size()});
  for (std::size_t c = 0; c < padded.size(); ++c) {
    cv::absdiff(roughness[c], padded[c], roughness[c]);
    if (!measured.empty()) cv::multiply(roughness[c], measured, roughness[c]);
  }
  for (const double scale : std::span(kFilterScales).first(scales)) {
    std::ranges::move(means_at(scale, padded, grown(area, 1) - whole.tl()), std::back_inserter(smoothed_));
    std::ranges::move(means_at(scale, roughness, area - whole.tl()), std::back_inserter(grains_));
  }
}

std::size_t FilterWindow::bytes() const {
  return (own_.size() + 2 * smoothed_.size() + 1) * own_.front().total() * sizeof(float);
}

void FilterWindow::describe(cv::Point first, MatrixView<float> out) const {
  std::size_t row = 0;
  for (const cv::Mat_<float>& plane : own_) std::copy_n(&plane(first), out.cols, &out(row++, 0));
  for (std::size_t p = 0; p < smoothed_.size(); ++p) {
    const cv::Mat_<float>& plane = smoothed_[p];
    const float* here = &plane(first.y + 1, first.x);
    std::copy_n(here + 1, out.cols, &out(row, 0));
    differentiate(&plane(first.y, first.x), here, &plane(first.y + 2, first.x), out.cols, &out(row + 1, 0),
                  &out(row + 2, 0), &out(row + 3, 0));
    std::copy_n(&grains_[p](first), out.cols, &out(row + 4, 0));
    row += 5;
  }
}

}  // namespace svmtool
