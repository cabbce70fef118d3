#pragma once

#include <optional>
#include <vector>

#include "svmtool/evaluation.hpp"

namespace svmtool {

/// How well a score tells positive samples from negative ones, at every threshold.
struct Roc {
  std::vector<RocPoint> points;  ///< From flagging nothing to flagging all, one score at a time.
  double auroc = 0;              ///< The chance that a positive sample outscores a negative one; a tie counts half.
  double average_precision = 0;
};

/// Samples that have one score: a single image, or all the pixels in one bin of a histogram.
struct ScoreCount {
  double score = 0;
  double positives = 0;
  double negatives = 0;
};

/// The ROC curve of `tallies`. There is none unless they have both positives and negatives.
std::optional<Roc> roc_curve(std::vector<ScoreCount> tallies);

/// A few points to choose between: those that just keep within round rates of false alarms, and of misses.
std::vector<RocPoint> operating_points(const Roc& roc);

}  // namespace svmtool
