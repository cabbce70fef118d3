#pragma once

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

// Slow and obvious image arithmetic, for the plain versions of the descriptors.
namespace svmtool::test {

/// One channel of doubles.
using Grid = cv::Mat;

template <class Formula>
Grid tabulate(cv::Size size, Formula formula) {
  cv::Mat_<double> grid(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) grid(y, x) = formula(x, y);
  }
  return grid;
}

inline Grid moved(const Grid& g, int dx, int dy) {
  return tabulate(g.size(), [&](int x, int y) {
    return g.at<double>(std::clamp(y + dy, 0, g.rows - 1), std::clamp(x + dx, 0, g.cols - 1));
  });
}

inline Grid blur(const Grid& g, int d) {
  const Grid across = (moved(g, -d, 0) + 2 * g + moved(g, d, 0)) / 4;
  return (moved(across, 0, -d) + 2 * across + moved(across, 0, d)) / 4;
}

inline Grid smooth(const Grid& g, int scale) { return scale == 0 ? g : blur(smooth(g, scale - 1), 1 << (scale - 1)); }

inline Grid thin(const Grid& g, int step) {
  return tabulate({(g.cols - 1) / step + 1, (g.rows - 1) / step + 1},
                  [&](int x, int y) { return g.at<double>(y * step, x * step); });
}

inline Grid pyramid(const Grid& g, int level) { return thin(smooth(g, level), 1 << level); }

inline Grid root(const Grid& g) {
  return tabulate(g.size(), [&](int x, int y) {
    return std::copysign(std::sqrt(std::abs(g.at<double>(y, x))), g.at<double>(y, x));
  });
}

inline Grid length(const Grid& a, const Grid& b) { return root(a.mul(a) + b.mul(b)); }

}  // namespace svmtool::test
