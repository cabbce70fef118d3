#pragma once

#include <map>
#include <span>
#include <vector>

#include "pixels/landmarks.hpp"
#include "pixels/reader.hpp"

namespace svmtool {

/// The patch machine turns a patch's tokens into a small grid of scores for each target, with this many cells on a
/// side. Its outputs are ordered by target, row and column.
constexpr int kCellsPerPatch = 4;

/// The scores of a patch machine over one image, scaled up to its pixels. Where the network's windows overlap, their
/// scores are blended, so there are no seams.
class PatchScores {
 public:
  /// Keeps references to its arguments.
  PatchScores(const LandmarkMachine& machine, PixelReader& reader, const Sample& image);

  /// Runs the network for `areas`, on all cores, and forgets the scores that lie wholly above those areas.
  void prepare(std::span<const cv::Rect> areas);

  /// Two planes for each target: its score, and that score smoothed. `area` must have been prepared last.
  [[nodiscard]] std::vector<Plane> planes(const cv::Rect& area) const;

 private:
  const LandmarkMachine& machine_;
  PixelReader& reader_;
  const Sample& image_;
  PatchLayout layout_;
  std::map<std::pair<int, int>, Plane> windows_;  ///< By top and left: the outputs for each patch.
};

}  // namespace svmtool
