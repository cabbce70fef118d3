#pragma once

#include <span>
#include <vector>

#include "data/regions/marking.hpp"
#include "geo/areas.hpp"
#include "mapping/cells.hpp"
#include "mapping/grid.hpp"
#include "svmtool/mapping.hpp"

namespace svmtool {

/// Gathers a map as runs, window by window, and then joins those into objects. Its memory follows their edges.
class ObjectFinder {
 public:
  /// Of `memory`, `held` is taken already.
  ObjectFinder(std::size_t memory, std::size_t held) : runs_(memory, held) {}

  void add(const cv::Rect& window, std::span<const MapCell> answers);
  /// Throws if the runs did not fit into the memory.
  [[nodiscard]] std::vector<MapObject> finish(const MapGrid& grid, const PixelAreas& areas) &&;

 private:
  RunList runs_;  ///< Each has its class for a region.
};

}  // namespace svmtool
