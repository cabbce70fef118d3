#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mapping/map_file.hpp"
#include "tasks/classes/head.hpp"
#include "tasks/segmentation/head.hpp"

// Classifying every cell of a grid, one window after another, in memory that does not grow with the image.
namespace svmtool {

/// Takes the answers on a window of cells, row by row. It is called for one window at a time, in order.
using TakeWindow = std::function<void(const cv::Rect&, std::span<const MapCell>)>;

/// One model's way to give the cells of a map their classes.
class Mapper {
 public:
  virtual ~Mapper() = default;

  int tile = 1;          ///< The side of what is classified at once, and the default side of a cell.
  DecodeOptions decode;  ///< How the scene is to be opened.
  std::vector<MapKey> legend;
  std::size_t bytes = 0;         ///< The least memory that `sweep` needs.
  bool is_segmentation = false;  ///< If so, the map of an image without a georeference is a plain TIFF of one band.

  /// Throws if the scene has other bands than the model needs. A map from those would look like any other.
  virtual void require_suitable(Scene& scene, Observer& observer) const = 0;
  /// Hands on every cell of `grid`. Returns the share of them that lie far from all training data, as a sample shows.
  virtual double sweep(std::unique_ptr<Scene> scene, const std::string& image, const MapGrid& grid,
                       const ExtractorOptions& reading, const TakeWindow& take, Observer& observer) const = 0;
};

/// A mapper keeps references to `head` and `options`.
std::unique_ptr<Mapper> tile_mapper(const Model& model, const ClassifierHead& head, const MapOptions& options);
std::unique_ptr<Mapper> segmentation_mapper(const SegmentationHead& head, const MapOptions& options);

}  // namespace svmtool
