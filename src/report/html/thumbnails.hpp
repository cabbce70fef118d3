#pragma once

#include <map>
#include <span>
#include <string>

#include "svmtool/dataset.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/model.hpp"
#include "svmtool/prediction.hpp"

namespace svmtool {

/// What all the thumbnails of a page may take together, before base64.
constexpr std::size_t kThumbnailBytes = 6'000'000;

/// Where the pictures of a page come from.
struct PictureSource {
  std::span<const Sample> samples;
  const FeatureSpace& space;
  const Model* model = nullptr;  ///< Needed for those that have findings.
};

struct Thumbnail {
  std::string jpeg{};     ///< In base64. Empty if the data are not images, or on a `failure`.
  std::string failure{};  ///< A feature file outlives its images, and a missing one is no reason to lose the report.
};

/// Of each sample that is `wanted`, with the levels that the model saw, and with its finding drawn over it if it has
/// one. The fewer they are, the larger. A labelled pixel is shown in its surroundings. They are read on all cores.
std::map<std::size_t, Thumbnail> read_thumbnails(const PictureSource& source,
                                                 const std::map<std::size_t, const Finding*>& wanted);

}  // namespace svmtool
