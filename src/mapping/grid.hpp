#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <vector>

#include "image/scene.hpp"

namespace svmtool {

/// Cells that cover an image exactly. Where their side does not divide its own, they are a little smaller.
struct MapGrid {
  cv::Size pixels;
  cv::Size cells;

  static MapGrid with_stride(cv::Size pixels, int stride) {
    return {pixels, {(pixels.width - 1) / stride + 1, (pixels.height - 1) / stride + 1}};
  }

  /// The pixel at the middle of a cell.
  [[nodiscard]] cv::Point pixel_of(cv::Point cell) const {
    const auto middle = [](std::int64_t i, std::int64_t size, std::int64_t count) {
      return static_cast<int>((2 * i + 1) * size / (2 * count));
    };
    return {middle(cell.x, pixels.width, cells.width), middle(cell.y, pixels.height, cells.height)};
  }

  /// Calls `visit(cell, pixel_of(cell))` for each cell of `window`, row by row.
  template <class Visit>
  void for_each_cell(const cv::Rect& window, const Visit& visit) const {
    const bool needs_no_division = cells == pixels;
    for (cv::Point cell = window.tl(); cell.y < window.br().y; ++cell.y) {
      for (cell.x = window.x; cell.x < window.br().x; ++cell.x) visit(cell, needs_no_division ? cell : pixel_of(cell));
    }
  }

  /// The cells whose middles lie in `window`.
  [[nodiscard]] cv::Rect cells_in(const cv::Rect& window) const {
    const auto first = [](std::int64_t pixel, std::int64_t size, std::int64_t count) {
      return static_cast<int>((2 * pixel * count + size - 1) / (2 * size));
    };
    const auto corner = [&](cv::Point pixel) {
      return cv::Point(first(pixel.x, pixels.width, cells.width), first(pixel.y, pixels.height, cells.height));
    };
    return {corner(window.tl()), corner(window.br())};
  }

  /// Windows of cells that cover the grid, one for each chunk of the image that has any.
  [[nodiscard]] std::vector<cv::Rect> windows(cv::Size chunk) const {
    std::vector<cv::Rect> all;
    for (const cv::Rect& place : chunks_of(pixels, chunk)) {
      if (!cells_in(place).empty()) all.push_back(cells_in(place));
    }
    return all;
  }

  /// The smallest rectangle that holds the middles of the cells of `window`.
  [[nodiscard]] cv::Rect pixels_of(const cv::Rect& window) const {
    return {pixel_of(window.tl()), pixel_of(window.br() - cv::Point(1, 1)) + cv::Point(1, 1)};
  }
};

}  // namespace svmtool
