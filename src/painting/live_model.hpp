#pragma once

#include <memory>
#include <optional>

#include "pixels/task.hpp"
#include "svmtool/painting.hpp"

namespace svmtool {

/// The quick model that follows the brush. It has only filters, few landmarks and no search, and keeps the smoothed
/// images from one stroke to the next. One thread uses it at a time.
class LiveModel {
 public:
  LiveModel(const LoadOptions& options, Observer& observer) : options_(options), observer_(observer) {}

  /// Returns false if `data` are too few to learn from.
  bool learn(const MarkedImages& data);
  /// `palette` has an RGBA colour for each of the classes that were learned.
  [[nodiscard]] PaintingGuess guess(const Sample& image, std::span<const cv::Vec4b> palette);

 private:
  [[nodiscard]] PaintingGuess guess_classes(const Sample& image, std::vector<cv::Vec4b> palette);
  [[nodiscard]] PaintingGuess guess_objects(const Sample& image, std::vector<cv::Vec4b> palette);

  const LoadOptions& options_;
  Observer& observer_;
  std::unique_ptr<PixelReader> reader_;
  std::size_t marked_images_ = 0;  ///< How many images the reader's channels were fitted to.
  std::shared_ptr<const PixelHead> head_;
  bool counts_ = false;
};

}  // namespace svmtool
