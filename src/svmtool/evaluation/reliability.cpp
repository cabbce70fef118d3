#include "svmtool/evaluation/reliability.hpp"

#include <cmath>

namespace svmtool {

std::vector<ReliabilityBin> reliability(std::span<const Outcome> outcomes) {
  constexpr std::size_t kBins = 10;
  std::vector<ReliabilityBin> bins(kBins);
  for (const Outcome& outcome : outcomes) {
    if (!outcome.confidence || !outcome.label) continue;
    ReliabilityBin& bin = bins[std::min(kBins - 1, static_cast<std::size_t>(*outcome.confidence * kBins))];
    ++bin.samples;
    bin.confidence += *outcome.confidence;
    bin.accuracy += outcome.right() ? 1 : 0;
  }
  for (ReliabilityBin& bin : bins) {
    const double samples = std::max(1.0, static_cast<double>(bin.samples));
    bin.confidence /= samples;
    bin.accuracy /= samples;
  }
  return bins;
}

double expected_calibration_error(std::span<const ReliabilityBin> bins) {
  double gaps = 0;
  double samples = 0;
  for (const ReliabilityBin& bin : bins) {
    gaps += static_cast<double>(bin.samples) * std::abs(bin.confidence - bin.accuracy);
    samples += static_cast<double>(bin.samples);
  }
  return samples > 0 ? gaps / samples : 0;
}

}  // namespace svmtool
