#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "image/raster.hpp"
#include "io/container.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

using Plane = cv::Mat_<float>;

/// How an image's bands become the channels that are filtered. Those of 8-bit colour are Lab, and those of other images
/// are their bands, or the principal components of many. Each has the mean 0 and the deviation 1 in the training
/// images, and one that does not vary there is left out.
struct Channels {
  int bands = 3;
  bool is_colour = true;  ///< 8-bit grey or RGB. A model of grey pictures takes both.
  bool is_deep = false;
  std::vector<float> means{};
  Matrix<float> projection{};  ///< channels x bands
  Matrix<float> view{};        ///< Unless `is_colour`: the blue, green and red of a picture of the bands.

  /// Only the kind of bands, as `raster` has them.
  static Channels like(const Raster& raster);
  /// From windows of the training images, whose bands were kept. `rgb_bands` choose the view.
  static Channels fit(std::span<const Raster> windows, const std::optional<std::array<int, 3>>& rgb_bands);
  static Channels read(const nlohmann::json& field, const ContainerReader& file);
  [[nodiscard]] nlohmann::json write(ContainerWriter& file) const;

  /// Throws an Error unless `raster` has the bands of the training images.
  void require_like(const Raster& raster) const;
  /// A plane for each channel. They are 0 where the raster is no-data.
  [[nodiscard]] std::vector<Plane> planes(const Raster& raster) const;
  /// 8-bit BGR, for the network and for people.
  [[nodiscard]] cv::Mat picture(const Raster& raster) const;
};

/// 255 where a raster whose bands were kept is no-data. Empty if it is nowhere.
cv::Mat missing_pixels(const Raster& raster);

}  // namespace svmtool
