#pragma once

#include <functional>
#include <opencv2/core/types.hpp>
#include <optional>
#include <span>
#include <string>

#include "data/readers/account.hpp"
#include "data/regions/marking.hpp"
#include "svmtool/dataset.hpp"

// A reader for each kind of mask. Their errors name the files.
namespace svmtool {

/// What is known of the marks on some pictures.
struct Masks {
  /// Whether there may be any on a picture, which saves opening it.
  std::function<bool(const std::string& picture)> covers;
  std::function<Marking(const std::string& picture, cv::Size size)> marking_of;
  /// What to say if no pixel of any picture is marked.
  std::function<Error()> missed;
  bool is_shared = false;  ///< Whether a region's number means the same ground in every picture.
  /// Warns of what was odd, once all pictures have had their turn. It may be empty.
  std::function<void()> conclude{};
};

/// A label raster, or a folder of those. The masks themselves are taken out of `pictures`.
Masks read_label_rasters(std::vector<Sample>& pictures, const ReadOptions& options, Account& account);

/// Polygons, lines and points, in any projection.
Masks read_polygons(const ReadOptions& options, Account& account);

/// Nothing if the file is not JSON with annotations.
std::optional<Masks> read_coco(std::span<const Sample> pictures, const ReadOptions& options);

/// Throws an Error unless `mask`, of `size`, is as large as `picture`.
void require_same_size(const std::string& mask, cv::Size size, const std::string& picture, cv::Size picture_size);

}  // namespace svmtool
