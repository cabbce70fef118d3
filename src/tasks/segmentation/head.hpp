#pragma once

#include "pixels/task.hpp"

namespace svmtool {

/// The class of each pixel of a window, as a position among the classes. It is -1 at no-data.
using ClassPlane = cv::Mat_<std::int16_t>;

/// The class with the highest score.
ClassPlane best_classes(const WindowScores& scores);

class SegmentationHead : public PixelHead {
 public:
  SegmentationHead(const MaskClasses& spelling, PixelView seen_by, PixelScorer scored_by, double fitted_sharpness);
  SegmentationHead(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space);

  double sharpness = 1;  ///< The classes' probabilities are the softmax of their scores times this.

  /// The probability of each pixel's best class.
  [[nodiscard]] Plane confidences(const WindowScores& scores) const;

  [[nodiscard]] Tally tally(const Sample& image, PixelReader& reader) const override;
  [[nodiscard]] PixelTest test(const MarkedImages& data, PixelReader& reader) const override;
  [[nodiscard]] bool gives_confidence() const override { return true; }
  [[nodiscard]] bool gives_novelty() const override { return true; }
  [[nodiscard]] std::shared_ptr<PixelHead> clone() const override { return std::make_shared<SegmentationHead>(*this); }
  [[nodiscard]] std::unique_ptr<AnswerFormat> answer_format(const PredictionWriter::Options& options) const override;
  void require_drawable(const FeatureSpace& /*space*/) const override {
    throw UsageError("`maps` does not apply to a segmentation", "svmtool map draws its classes");
  }
  void write(nlohmann::json& header, ContainerWriter& file) const override;
};

}  // namespace svmtool
