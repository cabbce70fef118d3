#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "document/document.hpp"

namespace svmtool {

struct Thumbnail {
  std::string jpeg{};     ///< In base64. Empty if the data are not images, or on a `failure`.
  std::string failure{};  ///< A feature file outlives its images, and a missing one is no reason to lose the report.
};

/// Thumbnails are shared: the key is the sample, and whether the thumbnail has marks or a map drawn on it.
using Thumbnails = std::map<std::pair<std::size_t, bool>, Thumbnail>;

/// Reads the images of `tiles` on all cores, with the model's intensity range. The fewer the tiles, the larger the
/// thumbnails. A labelled pixel is shown in its surroundings.
Thumbnails read_thumbnails(const Features& data, std::span<const Tile* const> tiles);

}  // namespace svmtool
