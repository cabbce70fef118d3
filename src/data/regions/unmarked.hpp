#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "data/regions/survey.hpp"

namespace svmtool {

/// Tells sparse brush strokes from masks that have left their background out. Both leave most pixels unmarked, but the
/// ground around strokes looks like the strokes, and a background looks like none of the classes.
class UnmarkedGround {
 public:
  explicit UnmarkedGround(const ReadOptions& options) : options_(options) {}

  /// Samples marked and unmarked pixels of the first few frames. Pixels of a class that `is_void` count as neither.
  void add(const MarkedFrame& frame, const Marking& marking, const std::vector<bool>& is_void);

  /// Throws an Error that asks what the unmarked pixels are, if they outnumber every class and most are unlike any.
  void require_similar_to_marks() const;

 private:
  const ReadOptions& options_;
  std::size_t frames_ = 0;
  double all_pixels_ = 0;
  double unmarked_pixels_ = 0;
  std::map<std::string, double> class_pixels_;
  cv::Mat_<float> marked_;  ///< A row for each sampled pixel: each band's mean and deviation around it.
  cv::Mat_<float> unmarked_;
};

}  // namespace svmtool
