#pragma once

#include <span>
#include <vector>

#include "data/regions/marked_images.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {

/// The deviation of a dot's bump, in pixels. The closest dots show how large objects can be, and their bumps must stay
/// apart.
double bump_width(const MarkedImages& data);

struct DotMatches {
  std::vector<bool> of_dots;  ///< Whether each dot has a partner.
  std::vector<bool> of_objects;
};

/// Pairs objects with dots of their class within `tolerance` pixels, the nearest first, and each at most once.
DotMatches match_dots(std::span<const Dot> dots, std::span<const FoundObject> objects, double tolerance);

}  // namespace svmtool
