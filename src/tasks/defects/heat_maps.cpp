#include "svmtool/heat_maps.hpp"

#include <opencv2/imgproc.hpp>

#include "data/sample.hpp"
#include "tasks/defects/head.hpp"

namespace svmtool {
namespace {

/// document/templates/page.html shows the same scale.
cv::Vec3b tinted(const cv::Vec3b& pixel, float score) {
  constexpr float kMaxOpaque = 0.45F;  // The defect itself must show through.
  const float opacity = kMaxOpaque * std::clamp((score - 0.8F) / 0.2F, 0.0F, 1.0F);
  const cv::Vec3f colour(0, 230 * std::clamp(2 - score, 0.0F, 1.0F), 255);
  return cv::Vec3f(pixel) * (1 - opacity) + colour * opacity;
}

void draw_boxes(const Finding& finding, cv::Mat& image) {
  const double scale =
      static_cast<double>(std::max(image.cols, image.rows)) / std::max(finding.size.width, finding.size.height);
  const int thickness = 1 + std::min(image.cols, image.rows) / 400;
  for (const DefectRegion& region : finding.regions) {
    const cv::Rect box(region.box.tl() * scale, region.box.br() * scale);
    // White on black shows on any part.
    cv::rectangle(image, box, cv::Scalar::all(0), thickness + 2);
    cv::rectangle(image, box, cv::Scalar::all(255), thickness);
  }
}

}  // namespace

cv::Mat GoodPartsHead::draw(const Sample& sample, const Prediction& prediction, int max_side) const {
  const Finding& finding = prediction.finding.value();
  if (finding.patches.values().empty() || finding.size.empty()) throw UsageError("the finding is empty");
  cv::Mat image = canvas_of(sample, extractor.settings().decode, finding.size, max_side);
  const cv::Mat scores = score_map(finding, image.size());
  std::transform(image.ptr<cv::Vec3b>(), image.ptr<cv::Vec3b>() + image.total(), scores.ptr<float>(),
                 image.ptr<cv::Vec3b>(), tinted);
  draw_boxes(finding, image);
  return image;
}

cv::Mat draw_heat_map(const Model& model, const Sample& sample, const Finding& finding, int max_side) {
  return good_parts_of(model).draw(sample, {.finding = finding}, max_side);
}

}  // namespace svmtool
