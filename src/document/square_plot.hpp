#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace svmtool {

/// Two quantities on one scale, with the diagonal on which they are equal.
struct SquarePlot {
  struct Dot {
    cv::Point2d place;
    double radius = 0;
    bool marked = false;
    std::string tooltip{};
  };

  std::string title;
  std::string x_title;
  std::string y_title;
  double low = 0;  ///< Both axes cover at least the values from `low` to `high`.
  double high = 100;
  std::vector<cv::Point2d> line{};
  std::vector<Dot> dots{};
  double opacity = 1;  ///< The opacity of the dots.
  std::string note{};  ///< Text for the lower right corner.
};

std::string square_plot_svg(const SquarePlot& plot);

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least);

}  // namespace svmtool
