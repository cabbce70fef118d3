#pragma once

#include <array>
#include <opencv2/core/types.hpp>
#include <optional>
#include <span>
#include <string>

#include "image/options.hpp"
#include "svmtool/observer.hpp"

namespace svmtool {

/// What GDAL takes in memory once it is loaded, with its cache.
constexpr std::size_t kGdalBytes = std::size_t{96} << 20U;

/// Where on Earth an image lies.
struct Georeference {
  /// The corner (x, y) of a pixel is at (t0 + t1 x + t2 y, t3 + t4 x + t5 y).
  std::array<double, 6> transform{0, 1, 0, 0, 0, 1};
  std::string projection{};  ///< As WKT. Empty if the file names none.

  [[nodiscard]] cv::Point2d to_ground(cv::Point2d pixel) const;
  [[nodiscard]] cv::Point2d to_pixel(cv::Point2d ground) const;
  /// The georeference of a grid of `cells` that covers the same ground as an image of `pixels`.
  [[nodiscard]] Georeference regridded(cv::Size pixels, cv::Size cells) const;
};

/// The place of the upright image that `options` decode, as GDAL finds it in the file or beside it. Nothing if it has
/// none, or if GDAL is not there to say.
std::optional<Georeference> find_georeference(const std::string& path, const DecodeOptions& options = {});

/// Moves `points` from the projection `from` to `to`. Those that have no place there become infinite.
void reproject(std::span<cv::Point2d> points, const std::string& from, const std::string& to);

/// Throws if a mask and its image, both of `size`, are georeferenced, and their corners lie over half a pixel apart.
/// This works without GDAL. The Error leaves out the mask's name.
void require_same_ground(const std::string& mask, const std::string& image, cv::Size size);

}  // namespace svmtool
