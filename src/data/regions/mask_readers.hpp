#pragma once

#include <functional>
#include <opencv2/core/types.hpp>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "data/readers/account.hpp"
#include "data/regions/marking.hpp"
#include "geo/shapes.hpp"
#include "svmtool/dataset.hpp"

// A reader for each kind of mask. Their errors name the files.
namespace svmtool {

/// What is known of the marks on some images.
struct Masks {
  /// Whether an image may have marks. If not, it need not be opened.
  std::function<bool(const std::string& image)> covers;
  std::function<Marking(const std::string& image, cv::Size size, StackPlane plane)> marking_of;
  /// The error for when no pixel of any image is marked.
  std::function<Error()> missed;
  bool is_shared = false;  ///< Whether a region's number means the same ground in every image.
  /// Warns of what was odd, once all images have had their turn. It may be empty.
  std::function<void()> conclude{};
  /// The planes of a stack that have marks. If this function is empty, only the first plane has.
  std::function<std::set<StackPlane>(const std::string& image)> planes_of{};
  /// The label raster that marks an image. This function is empty for other kinds of mask.
  std::function<std::string(const std::string& image)> raster_of{};
};

/// A label raster, or a folder of those. The masks themselves are taken out of `images`. Nothing if the folder has no
/// raster that is named as an image is.
std::optional<Masks> read_label_rasters(std::vector<Sample>& images, const ReadOptions& options, Account& account);

/// Polygons, lines and points, in any projection.
Masks read_polygons(const ReadOptions& options, Account& account);

/// Nothing if the file is not JSON with annotations.
std::optional<Masks> read_coco(std::span<const Sample> images, const ReadOptions& options);

/// A file of shapes for each image, from labelme or as GeoJSON: a folder of those, or one of labelme's. Nothing if
/// `masks` is a file of another kind.
std::optional<Masks> read_shape_files(std::span<const Sample> images, const ReadOptions& options, Account& account);

/// Throws an Error unless `mask`, of `size`, is as large as `image`. It names an orientation that explains it.
void require_same_size(const std::string& mask, cv::Size size, const std::string& image, cv::Size image_size);

}  // namespace svmtool
