#pragma once

#include <algorithm>
#include <opencv2/core/types.hpp>
#include <vector>

namespace svmtool {

/// How the network sees a large image. The image is cut into a grid of patches, each of which is scaled to one of the
/// network's own. The network takes that grid in small windows, which overlap by two patches.
struct PatchLayout {
  /// The most patches on a side of a window. Larger windows are slower, and no better at single pixels.
  static constexpr int kWindow = 18;

  cv::Size pixels;
  int cell = 1;  ///< The side of a patch, in the image's pixels.

  [[nodiscard]] cv::Rect grid() const { return patches_over({{}, pixels}); }
  [[nodiscard]] cv::Rect patches_over(const cv::Rect& area) const {
    return {cv::Point(area.x / cell, area.y / cell),
            cv::Point((area.br().x - 1) / cell + 1, (area.br().y - 1) / cell + 1)};
  }
  /// The result may reach past the image's right and lower edges.
  [[nodiscard]] cv::Rect pixels_of(const cv::Rect& patches) const {
    return {patches.tl() * cell, patches.size() * cell};
  }

  /// The patches whose scores reach into `area`.
  [[nodiscard]] cv::Rect patches_near(const cv::Rect& area) const {
    const cv::Rect own = patches_over(area);
    return cv::Rect(own.x - 1, own.y - 1, own.width + 2, own.height + 2) & grid();
  }

  /// The network's windows that hold any of `patches_near(area)`, in reading order. The area does not move them.
  [[nodiscard]] std::vector<cv::Rect> windows_near(const cv::Rect& area) const {
    const auto spans = [](int count, int first, int end) {
      const std::int64_t parts = count <= kWindow ? 1 : (count - 1) / (kWindow - 2) + 1;
      std::vector<cv::Range> found;
      for (std::int64_t part = 0; part < parts; ++part) {
        const cv::Range span(std::max(0, static_cast<int>(part * count / parts) - 1),
                             std::min(count, static_cast<int>((part + 1) * count / parts) + 1));
        if (span.start < end && span.end > first) found.push_back(span);
      }
      return found;
    };
    const cv::Rect near = patches_near(area);
    std::vector<cv::Rect> windows;
    for (const cv::Range& down : spans(grid().height, near.y, near.br().y)) {
      for (const cv::Range& across : spans(grid().width, near.x, near.br().x))
        windows.emplace_back(across.start, down.start, across.size(), down.size());
    }
    return windows;
  }
};

}  // namespace svmtool
