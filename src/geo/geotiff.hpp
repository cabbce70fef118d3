#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geo/georeference.hpp"
#include "io/output_file.hpp"

namespace svmtool {

/// How a class appears on a map.
struct MapKey {
  std::string name;
  std::uint16_t value = 0;
  cv::Vec3b rgb;
};

/// The no-data value of a map: 0, or if a class has that, the highest value that no class has.
std::uint16_t spare_value(std::span<const MapKey> legend);
bool needs_16_bits(std::span<const MapKey> legend);

/// A map's cells: the class's value, and the confidence in percent. The spare value is no-data in both.
using Cells = cv::Mat_<cv::Vec2w>;

/// Writes a tiled and compressed GeoTIFF of two bands, window by window. Until `commit`, any older file is untouched.
class GeoTiffWriter {
 public:
  /// A file that `is_plain` has the classes alone, in grey, and no files beside it, so that any program opens it.
  /// Throws if some file cannot be written, or is the user's.
  GeoTiffWriter(std::string path, cv::Size size, std::optional<Georeference> place, std::vector<MapKey> legend,
                bool is_plain = false);
  ~GeoTiffWriter();
  GeoTiffWriter(const GeoTiffWriter&) = delete;
  GeoTiffWriter& operator=(const GeoTiffWriter&) = delete;

  void write(const cv::Rect& window, const Cells& cells);
  /// Puts the map in place, together with the sidecars that name its classes: NAME.tif.aux.xml, and NAME.qml for QGIS.
  void commit();

 private:
  void describe();

  std::string path_;
  std::optional<Georeference> place_;
  std::vector<MapKey> legend_;
  OutputFile output_;
  std::optional<OutputFile> categories_;  ///< These two are unset for a plain file.
  std::optional<OutputFile> style_;
  std::shared_ptr<void> file_;
};

}  // namespace svmtool
