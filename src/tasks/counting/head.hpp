#pragma once

#include <span>
#include <vector>

#include "pixels/task.hpp"

namespace svmtool {

/// A lower peak is never an object. For scale, the target at a dot is 1.
constexpr double kLowestPeak = 0.02;

/// The peaks in the `areas` of an image, by row and column, with their heights for scores. A peak is the highest point
/// within two `width`s of the sum of all kinds' scores, and is of the kind that scores most there.
std::vector<FoundObject> find_peaks(const PixelScorer& scorer, double width, PixelReader& reader, const Sample& image,
                                    std::span<const cv::Rect> areas);

/// Draws a ring that shows on any ground.
void draw_ring(cv::Mat& picture, cv::Point2d centre, double radius, const cv::Scalar& colour);

class CountingHead : public PixelHead {
 public:
  CountingHead(const MaskClasses& spelling, PixelView seen_by, PixelScorer scored_by, double bump,
               std::vector<double> heights);
  CountingHead(const nlohmann::json& header, const ContainerReader& file, const FeatureSpace& space);

  double width = 1;                ///< See `bump_width`.
  std::vector<double> thresholds;  ///< For each kind, the height from which a peak is an object.

  /// How far an object may lie from its dot. It is the radius of its ring too.
  [[nodiscard]] double tolerance() const { return std::max(3.0, 2 * width); }
  /// The `peaks` that reach their kind's threshold, with their scores divided by that threshold.
  [[nodiscard]] std::vector<FoundObject> objects_among(std::vector<FoundObject> peaks) const;

  [[nodiscard]] bool marks_are_dots() const override { return true; }
  [[nodiscard]] Tally tally(const Sample& image, PixelReader& reader) const override;
  [[nodiscard]] PixelTest test(const MarkedImages& data, PixelReader& reader) const override;
  [[nodiscard]] cv::Size drawn_size(const Prediction& prediction) const override {
    return prediction.tally ? prediction.tally->size : cv::Size();
  }
  [[nodiscard]] cv::Mat draw(const Sample& sample, const Prediction& prediction, int max_side) const override;
  [[nodiscard]] std::shared_ptr<PixelHead> clone() const override { return std::make_shared<CountingHead>(*this); }
  [[nodiscard]] std::unique_ptr<AnswerFormat> answer_format(const PredictionWriter::Options& options) const override;
  void write(nlohmann::json& header, ContainerWriter& file) const override;
  void add_figures(const Model::Contents& model, Figures& figures) const override;
  void add_json(const Model::Contents& model, OrderedJson& object) const override;
};

}  // namespace svmtool
