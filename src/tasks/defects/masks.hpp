#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "image/options.hpp"
#include "learning/roc.hpp"

// Masks say which pixels of an image are defective, and so how well a heat map has found them.
namespace svmtool {

/// The scores of any number of pixels, in bins a thousandth of their value wide.
class PixelScores {
 public:
  PixelScores();

  /// What `add` takes in memory for an image of `size`, with or without masks of that size.
  static std::size_t bytes_for(cv::Size size, bool has_masks);

  /// Counts the pixels of an image, which are defective where any of `masks` says so. `limits` are those for decoding
  /// a mask. Safe to call from several threads.
  void add(const Finding& finding, const std::set<std::string>& masks, const DecodeOptions& limits);

  [[nodiscard]] std::optional<double> auroc() const;
  [[nodiscard]] double defective_share() const;

 private:
  std::mutex mutex_;
  std::vector<ScoreCount> bins_;
};

}  // namespace svmtool
