#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geo/geotiff.hpp"
#include "mapping/cells.hpp"
#include "mapping/grid.hpp"
#include "svmtool/mapping.hpp"

namespace svmtool {

/// A key for each class. Without `values`, classes that are all named by whole numbers from 1 to 65535, as a label
/// raster's are, have those numbers as their values. Other classes are numbered from 1.
std::vector<MapKey> make_legend(std::span<const std::string> classes, std::span<const std::uint16_t> values = {});

/// A map that is being written, window by window. Until `commit`, any older file is untouched.
class MapFile {
 public:
  virtual ~MapFile() = default;

  virtual void write(const cv::Rect& window, std::span<const MapCell> answers) = 0;
  virtual void commit(const MapSummary& summary) = 0;
};

/// `is_plain` as for GeoTiffWriter.
std::unique_ptr<MapFile> geotiff_file(const std::string& path, const MapGrid& grid, std::optional<Georeference> place,
                                      const std::vector<MapKey>& legend, bool is_plain);

/// A map for people: the image in grey, each class's colour over it, and a legend to its right. The background, whose
/// value is 0, is left clear. This call reads all of `scene`.
std::unique_ptr<MapFile> overlay_file(const std::string& path, Scene& scene, const MapGrid& grid,
                                      const std::vector<MapKey>& legend, Observer& observer);
/// An overlay of a larger image is reduced to this many pixels a side.
constexpr int kMaxOverlaySide = 2048;
constexpr std::size_t kOverlayBytes = std::size_t{20} * kMaxOverlaySide * kMaxOverlaySide;

/// A PNG of the image's size, whose one channel has the classes' values. Where classes are named by colours, those
/// are its palette.
std::unique_ptr<MapFile> label_image_file(const std::string& path, const MapGrid& grid,
                                          const std::vector<MapKey>& legend);
/// The memory that a label image takes, since it is encoded in one piece.
inline std::size_t label_image_bytes(cv::Size pixels) { return std::size_t{8} * pixels.width * pixels.height; }

}  // namespace svmtool
