#pragma once

#include <vector>

#include "learning/kernel_head.hpp"

// Where in an image the evidence for an answer lies. Three blocks of the network's features are means of patch tokens,
// and a colour histogram is a mean over patches too. A patch's evidence is thus its part in those means times the
// gradient of the decision with respect to them, and takes no second pass of the network.
namespace svmtool {

struct DecisionSlope {
  std::vector<float> of_means;  ///< The gradient with respect to the unweighted blocks that are means over patches.
  double share = 0;             ///< See `Evidence`.
};

/// The slope of the decision for `prediction`, at one `weighted` sample of `space`, which has a network. Of several
/// labels, it is that of those that were given, or else of the likeliest.
DecisionSlope decision_slope(const KernelHead& head, const FeatureSpace& space, std::span<const float> weighted,
                             const Prediction& prediction);

/// The evidence of each patch of an image of that `size`. `tokens` are the image's, as a `VectorBatch` has them.
Evidence evidence_of(const DecisionSlope& slope, const Matrix<float>& tokens, cv::Size size);

/// Evidence has so few cells that a larger image of it would show no more.
constexpr int kEvidenceSide = 640;

/// The image of `sample` as 8-bit BGR, at most `max_side` pixels a side, with the `evidence` drawn over it.
cv::Mat draw_evidence(const FeatureSpace& space, const Sample& sample, const Evidence& evidence, int max_side);

/// The size of the image on which a model's `prediction` can be drawn. Empty if it has nothing to draw.
cv::Size drawn_size(const Model& model, const Prediction& prediction);
/// The image of `sample` with the prediction's evidence on it, or with whatever the model's head draws.
cv::Mat draw_answer(const Model& model, const Sample& sample, const Prediction& prediction, int max_side);

}  // namespace svmtool
