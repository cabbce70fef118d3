#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/readers/account.hpp"
#include "data/regions/marking.hpp"
#include "svmtool/dataset.hpp"

// One pass over images and their masks, of whatever kind. Tiles are drawn from it, and so are marked images.
namespace svmtool {

/// A frame of an image that has a mask.
struct MarkedFrame {
  std::string path;
  std::size_t frame = 0;
  cv::Size size;
  cv::Size chunk;              ///< The size of the pieces in which the frame is best read.
  std::uint64_t identity = 0;  ///< See `Scene::identity`.
  bool is_shared = false;      ///< Whether a region's number means the same ground in every frame.
};

/// What is known only once all masks are read.
struct MaskSurvey {
  std::vector<Skipped> skipped;
  bool has_rasters = false;               ///< The classes are the values of label rasters.
  std::optional<std::string> void_value;  ///< A class that was handed on, and turned out to mean "unlabelled".
  /// The region that each shape has merged into. Shapes that touch in any one image are one region in all.
  Indices united;

  [[nodiscard]] std::uint32_t region_of(std::uint32_t region) const {
    return region < united.size() ? static_cast<std::uint32_t>(united[region]) : region;
  }
};

/// Receives a frame's marks, with any background, and without the pixels that are to be ignored.
using MarkingReceiver = std::function<void(const MarkedFrame&, Marking)>;

/// Reads the masks that `options.regions` name, for the images or folders of images in `paths`.
MaskSurvey survey_masks(std::span<const std::string> paths, const ReadOptions& options, Account& account,
                        const MarkingReceiver& receive);

}  // namespace svmtool
