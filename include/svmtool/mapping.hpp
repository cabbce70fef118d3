#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "svmtool/extractor.hpp"
#include "svmtool/image.hpp"
#include "svmtool/model.hpp"
#include "svmtool/observer.hpp"
#include "svmtool/prediction.hpp"

// A map is a grid of cells over one large image. Each cell holds the class of the pixel at its middle: what a
// segmentation says of that pixel, or what a classifier says of the tile around it. docs/maps.md describes the files.
namespace svmtool {

struct MapOptions : ExtractorOptions {
  std::optional<int> tile{};    ///< The side of a tile, in pixels. By default, that of the training tiles.
  std::optional<int> stride{};  ///< The side of a cell. By default, that of a tile.
  Abstention abstention{};
  bool label_image = false;    ///< A .png map has the classes' values in one channel, and is no overlay.
  bool lists_objects = false;  ///< Whether the summary gets its `objects`.

  /// For a model that learned from colour images, these say how the scene's bands become colours.
  std::optional<std::array<int, 3>> rgb_bands{};
  std::optional<IntensityRange> range{};
  std::optional<Pages> pages{};
};

/// The part of a map that has one answer.
struct Cover {
  std::string name;
  int value = 0;  ///< The value in the map's first band. For no label it is 0, unless a class has that value.
  std::uint64_t cells = 0;
  double square_metres = 0;  ///< 0 unless the map is `measured`.
};

/// Cells of one class that touch at sides or corners. Its measures are in the image's pixels.
struct MapObject {
  ClassId label = 0;
  cv::Point2d centre;  ///< The middle of the first pixel is (0, 0).
  cv::Rect box;
  double pixels = 0;
  double square_metres = 0;  ///< 0 unless the map is `measured`.
};

struct MapSummary {
  std::string image;
  std::string map;
  cv::Size pixels{};
  cv::Size cells{};
  int tile = 1;
  bool measured = false;  ///< Whether the image says where on Earth it lies, or how large its pixels are.
  std::vector<Cover> classes{};
  Cover uncertain{"uncertain"};
  Cover unfamiliar{"unfamiliar"};
  Cover no_data{"no data"};
  std::vector<MapObject> objects{};  ///< In the reading order of their first cells.
};

/// Maps the file `image`, in windows if it is a TIFF. An `output` that ends in .tif or .tiff becomes a GeoTIFF, for
/// which GDAL is loaded; one in .png becomes an overlay with a legend, or a label image. Each appears whole or not at
/// all, and replaces only an earlier map: see OutputKind.
SVMTOOL_API MapSummary draw_map(const Model& model, const std::string& image, const std::string& output,
                                const MapOptions& options = {}, Observer& observer = Observer::none());

}  // namespace svmtool
