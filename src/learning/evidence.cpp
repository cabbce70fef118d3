#include "learning/evidence.hpp"

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>

#include "base/statistics.hpp"
#include "data/sample.hpp"

namespace svmtool {
namespace {

using FloatsView = Eigen::Map<const Eigen::VectorXf>;

FloatsView floats_of(std::span<const float> values) { return {values.data(), std::ssize(values)}; }

/// The coefficient of each support vector in the decision for `prediction`.
std::vector<double> coefficients_behind(const KernelHead& head, const Prediction& prediction) {
  std::vector<ClassId> chosen{0};
  if (const auto* label = std::get_if<ClassId>(&prediction.answer)) chosen = {*label};
  if (const auto* labels = std::get_if<std::vector<ClassId>>(&prediction.answer))
    chosen = labels->empty() ? std::vector{static_cast<ClassId>(argmax(prediction.probabilities))} : *labels;
  std::vector<double> coefficients(head.support_vectors.rows());
  for (const ClassId label : chosen) {
    // The second of two classes has no machine of its own: see `machine_count`.
    const bool has_machine = label < head.machines.size();
    const Machine& machine = head.machines[has_machine ? label : 0];
    for (std::size_t i = 0; i < machine.support.size(); ++i)
      coefficients[machine.support[i]] += has_machine ? machine.coefficients[i] : -machine.coefficients[i];
  }
  return coefficients;
}

/// The evidence of each patch, scaled so that the median patch has 0 and the strongest has 1.
cv::Mat_<float> strengths(const Evidence& evidence) {
  std::vector<float> sorted(evidence.patches.values().begin(), evidence.patches.values().end());
  cv::Mat_<float> cells = cv::Mat(sorted, /*copyData=*/true).reshape(1, static_cast<int>(evidence.patches.rows()));
  std::ranges::sort(sorted);
  const float median = sorted[sorted.size() / 2];
  cells -= median;
  cells /= std::max(sorted.back() - median, 1e-30F);
  return cells;
}

}  // namespace

DecisionSlope decision_slope(const KernelHead& head, const FeatureSpace& space, std::span<const float> weighted,
                             const Prediction& prediction) {
  const KernelType& type = *head.kernel.type;
  if (type.slope == nullptr) throw UsageError(fmt::format("the {} kernel gives no evidence", type.name));
  const std::vector<double> coefficients = coefficients_behind(head, prediction);
  const FloatsView x = floats_of(weighted);
  Eigen::VectorXf gradient = Eigen::VectorXf::Zero(x.size());
  Eigen::VectorXf offset = gradient;  // From the mean support vector to x, but for a factor.
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    if (coefficients[i] == 0) continue;
    const FloatsView support = floats_of(head.support_vectors.row(i));
    offset += x - support;
    if (type.measure == Measure::Dot) {
      gradient += static_cast<float>(coefficients[i] * type.slope(head.kernel.parameters, x.dot(support))) * support;
    } else if (const float distance = (x - support).squaredNorm(); distance > 1e-20F) {
      // At a support vector itself, some kernels have a cusp, whose slopes cancel.
      gradient +=
          static_cast<float>(2 * coefficients[i] * type.slope(head.kernel.parameters, distance)) * (x - support);
    }
  }

  DecisionSlope slope;
  std::vector<float> of_colours;
  double of_all = 0;
  Eigen::Index first = 0;
  for (std::size_t b = 0; b < space.blocks.size(); ++b) {
    const auto size = static_cast<Eigen::Index>(space.blocks[b].size);
    const double part = std::abs(gradient.segment(first, size).dot(offset.segment(first, size)));
    of_all += part;
    if (has_places(space.blocks[b])) {
      slope.share += part;
      for (Eigen::Index j = first; j < first + size; ++j) {
        const double factor = head.weighting.standardizes() ? head.weighting.factors[j] : 1;
        (space.blocks[b].name == "hsv" ? of_colours : slope.of_means)
            .push_back(static_cast<float>(gradient[j] * head.weighting.blocks[b] * factor));
      }
    }
    first += size;
  }
  slope.of_means.insert(slope.of_means.end(), of_colours.begin(), of_colours.end());
  if (of_all > 0) slope.share /= of_all;
  return slope;
}

Evidence evidence_of(const DecisionSlope& slope, const Matrix<float>& tokens, cv::Size size) {
  const auto side = static_cast<std::size_t>(cvRound(std::sqrt(tokens.rows())));
  Evidence evidence{{side, side}, size, {}, slope.share};
  const std::span<float> cells = evidence.patches.values();
  for (std::size_t p = 0; p < cells.size(); ++p)
    cells[p] = floats_of(tokens.row(p)).dot(floats_of(slope.of_means)) / static_cast<float>(cells.size());
  const std::size_t best = std::ranges::max_element(cells) - cells.begin();
  const auto middle = [&](std::size_t cell, int length) {
    return static_cast<int>((2 * cell + 1) * length / (2 * side));
  };
  evidence.peak = {middle(best % side, size.width), middle(best / side, size.height)};
  return evidence;
}

cv::Mat draw_evidence(const FeatureSpace& space, const Sample& sample, const Evidence& evidence, int max_side) {
  if (!space.extractor || evidence.patches.values().empty()) throw UsageError("the evidence is empty");
  cv::Mat image = canvas_of(sample, space.extractor->decode, evidence.size, std::min(max_side, kEvidenceSide));
  cv::Mat_<float> strength;
  cv::resize(strengths(evidence), strength, image.size(), 0, 0, cv::INTER_CUBIC);
  // The rest is dimmed, so that the marks stand out on any colour, and what they lie on still shows.
  const auto lit = [](const cv::Vec3b& pixel, float value) {
    const float light = std::clamp(value, 0.0F, 1.0F);
    return cv::Vec3b(cv::Vec3f(pixel) * (0.4F + 0.2F * light) + cv::Vec3f(0, 215, 255) * (0.55F * light));
  };
  auto* pixels = image.ptr<cv::Vec3b>();
  std::transform(pixels, pixels + image.total(), strength.ptr<float>(), pixels, lit);
  return image;
}

cv::Size drawn_size(const Model& model, const Prediction& prediction) {
  return prediction.evidence ? prediction.evidence->size : model.contents().head->drawn_size(prediction);
}

cv::Mat draw_answer(const Model& model, const Sample& sample, const Prediction& prediction, int max_side) {
  return prediction.evidence ? draw_evidence(model.space(), sample, *prediction.evidence, max_side)
                             : model.contents().head->draw(sample, prediction, max_side);
}

}  // namespace svmtool
