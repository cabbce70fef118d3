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

/// How an image's bands become the channels that are filtered. The channels are Lab for 8-bit colour, and otherwise the
/// bands, or their principal components if they are many. Each channel is standardised on the training images, and one
/// that does not vary there is left out.
struct Channels {
  int bands = 3;
  bool is_colour = true;  ///< 8-bit grey or RGB. A model of grey images takes both.
  bool is_deep = false;
  std::vector<float> means{};
  Matrix<float> projection{};  ///< channels x bands
  Matrix<float> view{};        ///< Unless `is_colour`: 3 x bands, which map the bands to blue, green and red.

  /// Sets only `bands`, `is_colour` and `is_deep`, to those of `raster`.
  static Channels like(const Raster& raster);
  /// Fits all fields to `windows` of the training images, read with their bands. `rgb_bands` choose the `view`.
  static Channels fit(std::span<const Raster> windows, const std::optional<std::array<int, 3>>& rgb_bands);
  static Channels read(const nlohmann::json& field, const ContainerReader& file);
  [[nodiscard]] nlohmann::json write(ContainerWriter& file) const;

  /// Throws an Error unless `raster` has the bands of the training images.
  void require_like(const Raster& raster) const;
  /// A plane for each channel. They are 0 where the raster is no-data.
  [[nodiscard]] std::vector<Plane> planes(const Raster& raster) const;
  /// The raster as 8-bit BGR, for the network and for people.
  [[nodiscard]] cv::Mat picture(const Raster& raster) const;
};

/// A mask that is 255 at no-data, or empty if there is none. `raster` must have been read with its bands.
cv::Mat missing_pixels(const Raster& raster);

}  // namespace svmtool
