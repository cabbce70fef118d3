#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

#include "geo/geotiff.hpp"
#include "image/scene.hpp"
#include "mapping/cells.hpp"
#include "mapping/grid.hpp"
#include "svmtool/mapping.hpp"

namespace svmtool {

/// A map for people: the picture in grey, each class's colour over it, and a legend to its right. The background,
/// whose value is 0, is left clear.
class Overlay {
 public:
  /// A larger picture is reduced to this.
  static constexpr int kMostSide = 2048;
  static constexpr std::size_t kBytes = std::size_t{20} * kMostSide * kMostSide;

  /// Reads all of `scene`.
  Overlay(Scene& scene, const MapGrid& grid, std::vector<MapKey> legend, Observer& observer);

  void paint(const cv::Rect& window, std::span<const MapCell> answers);
  [[nodiscard]] std::string png(const MapSummary& summary) const;

 private:
  [[nodiscard]] cv::Mat legend_panel(const MapSummary& summary, int height) const;

  MapGrid view_;  ///< The overlay's pixels, as cells over the map's cells.
  std::vector<MapKey> legend_;
  cv::Mat_<cv::Vec3b> pixels_;
};

}  // namespace svmtool
