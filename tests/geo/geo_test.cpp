#include <gmock/gmock.h>

#include <opencv2/core/mat.hpp>

#include "geo/areas.hpp"
#include "geo/georeference.hpp"
#include "geo/shapes.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace svmtool::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kDegrees =
    R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],)"
    R"(UNIT["degree",0.0174532925199433]])";

TEST(Georeference, TakesPixelsToTheGroundAndBackThoughTheyAreTurned) {
  const Georeference place{{1000, 3, 4, 5000, 4, -3}};
  EXPECT_EQ(place.to_ground({2, 1}), cv::Point2d(1010, 5005));
  EXPECT_LT(cv::norm(place.to_pixel({1010, 5005}) - cv::Point2d(2, 1)), 1e-9);
  EXPECT_EQ(place.regridded({100, 50}, {10, 25}).to_ground({10, 25}), place.to_ground({100, 50}));
}

TEST(Georeference, GivesAPixelOfDegreesItsTrueArea) {
  // On the ellipsoid, a degree by a degree is 12,309 km² at the equator and 6,217 km² at 60° north.
  const auto square_km = [](double north) {
    return PixelAreas({{0, 1, 0, north + 0.5, 0, -1}, kDegrees}, {1, 1}).along({0, 0}, 1).at(0) / 1e6;
  };
  EXPECT_THAT(square_km(0), DoubleNear(12309, 60));
  EXPECT_THAT(square_km(60), DoubleNear(6217, 60));
  EXPECT_FALSE(PixelAreas({}, {1, 1}).are_known());
}

TEST(Shapes, KeepTheirHolesAndCountThoseWithoutALabel) {
  const TemporaryFolder folder;
  const std::string path = folder.write("fields.geojson", R"({"type": "FeatureCollection", "features": [
    {"type": "Feature", "properties": {"crop": "rye"}, "geometry": {"type": "Polygon", "coordinates":
      [[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]], [[2, 2], [4, 2], [4, 4], [2, 2]]]}},
    {"type": "Feature", "properties": {"crop": null}, "geometry": {"type": "Point", "coordinates": [1, 1]}},
    {"type": "Feature", "properties": {"crop": "oats"}, "geometry": {"type": "Point", "coordinates": [7, 8]}}]})");
  const AttributeChoice first = [](const std::vector<std::string>& /*names*/) { return ChosenAttributes{.label = 0}; };
  const Shapes read = read_shapes(path, "", first);
  ASSERT_EQ(read.shapes.size(), 2U);
  EXPECT_EQ(read.shapes[0].label, "rye");
  EXPECT_THAT(read.shapes[0].outlines.at(0).starts, ElementsAre(0, 5, 9));
  EXPECT_FALSE(read.shapes[1].outlines.at(0).is_area);
  EXPECT_EQ(read.vertices.back(), cv::Point2d(7, 8));
  EXPECT_EQ(read.unlabelled, 1U);
  EXPECT_THAT(error_from([&] { read_shapes(path, "roads", first); }), HasSubstr("roads"));
}

}  // namespace

}  // namespace svmtool::test
