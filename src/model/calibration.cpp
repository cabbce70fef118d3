#include "model/calibration.hpp"

#include <algorithm>
#include <cmath>

namespace svmtool {
namespace {

double remap(const Calibration& calibration, double probability, double chance) {
  const std::vector<double>& xs = calibration.claimed;
  const std::vector<double>& ys = calibration.observed;
  const std::size_t next = std::ranges::upper_bound(xs, probability) - xs.begin();
  const double x0 = next == 0 ? chance : xs[next - 1];
  const double y0 = next == 0 ? chance : ys[next - 1];
  const double x1 = next == xs.size() ? 1 : xs[next];
  const double y1 = next == xs.size() ? 1 : ys[next];
  return x1 > x0 ? y0 + (y1 - y0) * (probability - x0) / (x1 - x0) : y1;
}

}  // namespace

std::vector<double> softmax(std::span<const double> scores, double sharpness) {
  const double top = std::ranges::max(scores);
  std::vector<double> probabilities(scores.size());
  double sum = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) sum += probabilities[i] = std::exp(sharpness * (scores[i] - top));
  for (double& probability : probabilities) probability /= sum;
  return probabilities;
}

std::vector<double> Calibration::probabilities(std::span<const double> scores) const {
  std::vector<double> result = softmax(scores, 1 / temperature);
  const double top = std::ranges::max(result);
  if (claimed.empty() || top == 1) return result;

  // The largest probability rises with the sharpness, so bisection finds the one that gives the target.
  const double target = remap(*this, top, 1 / static_cast<double>(scores.size()));
  double octaves = 0;
  for (int halvings = 0; halvings < 24; ++halvings) {
    octaves += std::ldexp(std::ranges::max(result) < target ? 4 : -4, -halvings);
    result = softmax(scores, std::exp2(octaves) / temperature);
  }
  return result;
}

double Calibration::largest_probability(std::span<const double> scores) const {
  const double top = std::ranges::max(scores);
  double sum = 0;
  std::size_t rivals = 0;
  for (const double score : scores) {
    const auto gap = static_cast<float>((score - top) / temperature);
    sum += std::exp(gap);
    rivals += gap > -0.0625F ? 1 : 0;
  }
  if (claimed.empty()) return 1 / sum;
  // So near a tie, no sharpness within the bisection's reach may give the target.
  if (rivals > 1) return std::ranges::max(probabilities(scores));
  return remap(*this, 1 / sum, 1 / static_cast<double>(scores.size()));
}

}  // namespace svmtool
