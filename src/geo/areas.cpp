#include "geo/areas.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "geo/gdal.hpp"

namespace svmtool {
namespace {

/// The ellipsoid under a projection. Areas are measured in geocentric coordinates, which have no seam at the
/// antimeridian and no singularity at the poles.
class Ellipsoid {
 public:
  /// `angles` is the system of longitudes and latitudes that `system` projects.
  Ellipsoid(OGRSpatialReferenceH system, OGRSpatialReferenceH angles)
      : radians_(SVMTOOL_GDAL(OSRGetAngularUnits)(angles, nullptr)),
        major_(SVMTOOL_GDAL(OSRGetSemiMajor)(angles, nullptr)),
        axis_ratio_squared_(std::pow(SVMTOOL_GDAL(OSRGetSemiMinor)(angles, nullptr) / major_, 2)),
        is_projected_(SVMTOOL_GDAL(OSRIsGeographic)(system) == 0) {
    if (!is_projected_) return;
    SVMTOOL_GDAL(OSRSetAxisMappingStrategy)(angles, OAMS_TRADITIONAL_GIS_ORDER);
    to_angles_ = owned(SVMTOOL_GDAL(OCTNewCoordinateTransformation)(system, angles),
                       SVMTOOL_GDAL(OCTDestroyCoordinateTransformation));
  }

  /// The integral of |dP/dx × dP/dy| over the pixel, by Gauss's rule of 2 x 2 points. NaN if it is not on the globe.
  [[nodiscard]] double area(const Georeference& place, cv::Point2d centre) const {
    constexpr double kGauss = 0.5 / std::numbers::sqrt3;
    constexpr double kStep = 0.1;
    double sum = 0;
    for (const double x : {-kGauss, kGauss}) {
      for (const double y : {-kGauss, kGauss}) {
        const auto at = [&](double dx, double dy) {
          return geocentric(place.to_ground(centre + cv::Point2d(x + dx, y + dy)));
        };
        sum += cv::norm((at(kStep, 0) - at(-kStep, 0)).cross(at(0, kStep) - at(0, -kStep)));
      }
    }
    return sum / (4 * 4 * kStep * kStep);
  }

 private:
  [[nodiscard]] cv::Point3d geocentric(cv::Point2d point) const {
    if (is_projected_ &&
        (!to_angles_ || SVMTOOL_GDAL(OCTTransform)(to_angles_.get(), 1, &point.x, &point.y, nullptr) == 0))
      return {NAN, NAN, NAN};
    const double longitude = point.x * radians_;
    // The outer rows of a grid may reach past the poles, where there is no ground.
    const double latitude = std::clamp(point.y * radians_, -std::numbers::pi / 2, std::numbers::pi / 2);
    const double normal = major_ / std::sqrt(1 - (1 - axis_ratio_squared_) * std::pow(std::sin(latitude), 2));
    return normal * cv::Point3d(std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
                                axis_ratio_squared_ * std::sin(latitude));
  }

  double radians_;
  double major_;
  double axis_ratio_squared_;  ///< (minor axis / major axis)².
  bool is_projected_;
  Owned<OGRCoordinateTransformationH> to_angles_;
};

/// The value at `position` on the line through `values`, which lie at 0, 1, 2 and so on.
template <class Values>
double interpolated(const Values& values, int count, double position) {
  const int below = std::min(static_cast<int>(position), count - 1);
  return values(below) + (values(std::min(below + 1, count - 1)) - values(below)) * (position - below);
}

}  // namespace

PixelAreas::PixelAreas(const Georeference& place, cv::Size size) {
  constexpr int kMaxMeasured = 65;
  if (place.projection.empty()) return;
  const auto system = coordinate_system(place.projection);
  const GdalFaults quiet;
  const bool in_degrees = SVMTOOL_GDAL(OSRIsGeographic)(system.get()) != 0;
  const double metres = SVMTOOL_GDAL(OSRGetLinearUnits)(system.get(), nullptr);
  const auto& t = place.transform;
  const double nominal = in_degrees ? 0 : std::abs(t[1] * t[5] - t[2] * t[4]) * metres * metres;
  measured_ = cv::Mat_<double>(std::min(size.height, kMaxMeasured), std::min(size.width, kMaxMeasured), nominal);
  const auto spacing = [](int pixels, int count) { return count > 1 ? (pixels - 1.0) / (count - 1) : 1; };
  spacing_ = {spacing(size.width, measured_.cols), spacing(size.height, measured_.rows)};

  const auto angles = owned(SVMTOOL_GDAL(OSRCloneGeogCS)(system.get()), SVMTOOL_GDAL(OSRRelease));
  if (!angles) return;  // A local grid lies on no globe.
  const Ellipsoid ellipsoid(system.get(), angles.get());
  for (int y = 0; y < measured_.rows; ++y) {
    for (int x = 0; x < measured_.cols; ++x) {
      const double area = ellipsoid.area(place, {x * spacing_.x + 0.5, y * spacing_.y + 0.5});
      if (std::isfinite(area) && std::abs(area - nominal) > area / 100) measured_(y, x) = area;
    }
  }
}

std::vector<double> PixelAreas::along(cv::Point first, int count) const {
  std::vector<double> areas(count);
  if (!are_known()) return areas;
  std::vector<double> row(measured_.cols);
  for (int x = 0; x < measured_.cols; ++x)
    row[x] = interpolated([&](int y) { return measured_(y, x); }, measured_.rows, first.y / spacing_.y);
  for (int i = 0; i < count; ++i)
    areas[i] = interpolated([&](int x) { return row[x]; }, measured_.cols, (first.x + i) / spacing_.x);
  return areas;
}

}  // namespace svmtool
