#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "pixels/task.hpp"
#include "svmtool/painting.hpp"

namespace svmtool {

/// The quick model that follows the brush. It has only filters, few landmarks and no search, and keeps the smoothed
/// images from one stroke to the next. One thread uses it at a time.
class LiveModel {
 public:
  /// Keeps a reference to `options`.
  explicit LiveModel(const LoadOptions& options) : options_(options) {}

  /// `palette` has an RGBA colour for each class of `data`.
  void learn(const MarkedImages& data, std::span<const cv::Vec4b> palette);
  /// Null if the marks were too few to learn from. The last guess is kept, since the page asks for it in parts.
  std::shared_ptr<const PaintingGuess> guess(const Sample& image);

 private:
  const LoadOptions& options_;
  std::unique_ptr<PixelReader> reader_;
  std::size_t marked_images_ = 0;  ///< How many images the reader's channels were fitted to.
  std::shared_ptr<const PixelHead> head_;
  std::vector<cv::Vec4b> palette_;  ///< Transparent, and then the classes' colours.
  std::shared_ptr<const PaintingGuess> last_guess_;
  std::string guessed_path_;
};

}  // namespace svmtool
