#include "tasks/counting/dots.hpp"

#include <opencv2/core.hpp>
#include <tuple>

namespace svmtool {

double bump_width(const MarkedImages& data) {
  constexpr int kFarthest = 72;
  std::vector<double> gaps;
  for (const MarkedImage& image : data.images) {
    for (const Dot& dot : image.dots) {
      double gap = kFarthest;
      for (const Dot& other : dots_in_rows(image.dots, dot.pixel.y - kFarthest, dot.pixel.y + kFarthest)) {
        if (other.pixel != dot.pixel) gap = std::min(gap, cv::norm(other.pixel - dot.pixel));
      }
      gaps.push_back(gap);
    }
  }
  std::ranges::sort(gaps);
  // Where objects lie at random, and not side by side, the few closest pairs say more than the lower quartile.
  return std::max(1.0, std::min(gaps.at(gaps.size() / 4) / 4.5, gaps.at(gaps.size() / 20) / 2.5));
}

DotMatches match_dots(std::span<const Dot> dots, std::span<const FoundObject> objects, double tolerance) {
  const int reach = cvCeil(tolerance);
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t o = 0; o < objects.size(); ++o) {
    const cv::Point pixel = objects[o].pixel;
    for (const Dot& dot : dots_in_rows(dots, pixel.y - reach, pixel.y + reach + 1)) {
      const double distance = cv::norm(dot.pixel - pixel);
      if (dot.label == objects[o].label && distance <= tolerance) pairs.emplace_back(distance, &dot - dots.data(), o);
    }
  }
  std::ranges::sort(pairs);
  DotMatches matches{std::vector<bool>(dots.size()), std::vector<bool>(objects.size())};
  for (const auto& [distance, dot, object] : pairs) {
    if (matches.of_dots[dot] || matches.of_objects[object]) continue;
    matches.of_dots[dot] = true;
    matches.of_objects[object] = true;
  }
  return matches;
}

}  // namespace svmtool
