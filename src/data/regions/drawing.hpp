#pragma once

#include <functional>
#include <opencv2/core/types.hpp>
#include <vector>

#include "data/regions/marking.hpp"
#include "geo/shapes.hpp"
#include "svmtool/dataset.hpp"

namespace svmtool {

/// Which shapes lie on one image, and where. By default all do, and their vertices are in pixels.
struct Placement {
  std::function<bool(const Shape&)> belongs{};
  std::function<cv::Point2d(std::size_t vertex)> pixel_of{};
  std::vector<bool>* has_drawn = nullptr;  ///< Set for each shape that covers a pixel.
};

/// Rasterises shapes that may overlap, with a region for each. Where shapes of different classes overlap, the smaller
/// one counts, as a pond within a forest should. Shapes of one class that overlap or touch become one region, as in a
/// label raster. Pixel (0, 0) reaches from (0, 0) to (1, 1), and an area has the pixels whose centres it encloses.
///
/// If `options` ask for dots, each point or other shape is instead a region of the one pixel at its centre.
Marking draw_shapes(const Shapes& all, cv::Size size, const ReadOptions& options, const Placement& placement = {});

}  // namespace svmtool
