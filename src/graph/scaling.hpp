#pragma once

#include "graph/graph.hpp"

// Scaling images within a graph, as OpenCV does it. An image is batch x height x width x channels, with levels from 0
// to 255, and the results are floats.
namespace svmtool {

/// The size of an image, as two scalar doubles.
struct SymbolicSize {
  Symbol height;
  Symbol width;
};

inline SymbolicSize size_of(const Symbol& images) { return {images.size(1), images.size(2)}; }

/// cv::INTER_AREA, to a `size` that is no larger on either axis. The result is rounded to whole levels.
Symbol shrunk_to(const Symbol& images, const SymbolicSize& size);

/// cv::INTER_CUBIC, without the rounding.
Symbol bicubic(const Symbol& images, const SymbolicSize& size);

}  // namespace svmtool
