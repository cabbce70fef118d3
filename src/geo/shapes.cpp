#include "geo/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/limits.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "geo/gdal.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// `x` and `y` list the names that a table's columns of coordinates may have.
Owned<GDALDatasetH> open_shapes(const std::string& path, const std::string& x, const std::string& y,
                                const GdalFaults& faults) {
  const std::array names{"@X_POSSIBLE_NAMES=" + x, "@Y_POSSIBLE_NAMES=" + y};
  const std::array<const char*, 3> options{names[0].c_str(), names[1].c_str(), nullptr};
  auto file =
      owned(SVMTOOL_GDAL(GDALOpenEx)(local_name(path).c_str(), GDAL_OF_VECTOR, nullptr, options.data(), nullptr),
            SVMTOOL_GDAL(GDALClose));
  faults.check("not a label raster, a file of polygons or points (as GeoJSON, a FeatureCollection), or COCO JSON",
               file != nullptr);
  return file;
}

OGRLayerH choose_layer(GDALDatasetH file, const std::string& wanted) {
  std::vector<std::string> names;
  OGRLayerH chosen = nullptr;
  for (int i = 0; i < SVMTOOL_GDAL(GDALDatasetGetLayerCount)(file); ++i) {
    OGRLayerH layer = SVMTOOL_GDAL(GDALDatasetGetLayer)(file, i);
    if (SVMTOOL_GDAL(OGR_L_GetGeomType)(layer) == wkbNone) continue;
    names.emplace_back(SVMTOOL_GDAL(OGR_L_GetName)(layer));
    if (wanted.empty() || names.back() == wanted) chosen = layer;
  }
  if (names.empty()) throw Error("it has no polygons or points", "a table needs the columns x and y, or lon and lat");
  if (chosen != nullptr && (!wanted.empty() || names.size() == 1)) return chosen;
  throw Error(wanted.empty() ? "it has several layers" : "it has no layer " + in_quotes(wanted),
              "choose with `layer` among " + list_some(names));
}

std::vector<std::string> attributes_of(OGRLayerH layer) {
  OGRFeatureDefnH fields = SVMTOOL_GDAL(OGR_L_GetLayerDefn)(layer);
  std::vector<std::string> names(SVMTOOL_GDAL(OGR_FD_GetFieldCount)(fields));
  for (std::size_t i = 0; i < names.size(); ++i)
    names[i] = SVMTOOL_GDAL(OGR_Fld_GetNameRef)(SVMTOOL_GDAL(OGR_FD_GetFieldDefn)(fields, static_cast<int>(i)));
  return names;
}

std::string projection_of(OGRLayerH layer, const std::vector<std::string>& attributes) {
  OGRSpatialReferenceH system = SVMTOOL_GDAL(OGR_L_GetSpatialRef)(layer);
  const auto is_latitude = [](const std::string& name) {
    return lower_case(name) == "lat" || lower_case(name) == "latitude";
  };
  const bool is_table = std::string_view(SVMTOOL_GDAL(OGR_L_GetGeometryColumn)(layer)).empty();
  if (system == nullptr) return is_table && std::ranges::any_of(attributes, is_latitude) ? "EPSG:4326" : "";
  char* text = nullptr;
  constexpr std::array<const char*, 2> kOptions{"FORMAT=WKT2", nullptr};
  SVMTOOL_GDAL(OSRExportToWktEx)(system, &text, kOptions.data());
  const auto kept = owned(text, SVMTOOL_GDAL(VSIFree));
  return kept ? kept.get() : "";
}

/// QuPath keeps a class as an object with a name.
std::string label_of(OGRFeatureH feature, int attribute) {
  OGRFieldDefnH field = SVMTOOL_GDAL(OGR_F_GetFieldDefnRef)(feature, attribute);
  std::string text(trim(SVMTOOL_GDAL(OGR_F_GetFieldAsString)(feature, attribute)));
  if (text.empty()) return text;
  if (SVMTOOL_GDAL(OGR_Fld_GetType)(field) == OFTReal)
    return fmt::format("{}", SVMTOOL_GDAL(OGR_F_GetFieldAsDouble)(feature, attribute));
  if (!text.starts_with('{')) return text;
  const auto object = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  return object.contains("name") && object["name"].is_string() ? object["name"].get<std::string>() : text;
}

void add_vertices(OGRGeometryH line, Outline& outline, std::vector<cv::Point2d>& vertices) {
  const std::size_t first = vertices.size();
  const std::size_t count = SVMTOOL_GDAL(OGR_G_GetPointCount)(line);
  if (count == 0) return;
  if (first + count > kMaxVertices) throw Error(fmt::format("too many vertices: the limit is {}", kMaxVertices));
  vertices.resize(first + count);
  constexpr int kStep = sizeof(cv::Point2d);
  SVMTOOL_GDAL(OGR_G_GetPoints)(line, &vertices[first].x, kStep, &vertices[first].y, kStep, nullptr, 0);
  outline.starts.push_back(vertices.size());
}

void add_outlines(OGRGeometryH geometry, Shape& shape, std::vector<cv::Point2d>& vertices) {
  const OGRwkbGeometryType type = SVMTOOL_GDAL(OGR_GT_Flatten)(SVMTOOL_GDAL(OGR_G_GetGeometryType)(geometry));
  Outline outline{{vertices.size()}, type == wkbPolygon};
  if (type == wkbPoint || type == wkbLineString) add_vertices(geometry, outline, vertices);
  for (int i = 0; i < SVMTOOL_GDAL(OGR_G_GetGeometryCount)(geometry); ++i) {
    OGRGeometryH part = SVMTOOL_GDAL(OGR_G_GetGeometryRef)(geometry, i);
    outline.is_area ? add_vertices(part, outline, vertices) : add_outlines(part, shape, vertices);
  }
  if (outline.starts.size() > 1) shape.outlines.push_back(std::move(outline));
}

}  // namespace

Shapes read_shapes(const std::string& path, const std::string& layer_name, const AttributeChoice& choose) {
  GdalFaults faults;
  auto file = open_shapes(path, "lon,long,lng,longitude", "lat,latitude", faults);
  OGRLayerH first = SVMTOOL_GDAL(GDALDatasetGetLayerCount)(file.get()) == 0
                        ? nullptr
                        : SVMTOOL_GDAL(GDALDatasetGetLayer)(file.get(), 0);
  const bool has_places = first != nullptr && SVMTOOL_GDAL(OGR_L_GetGeomType)(first) != wkbNone;
  if (!has_places) file = open_shapes(path, "x,easting", "y,northing", faults);
  OGRLayerH layer = choose_layer(file.get(), layer_name);
  const std::vector<std::string> attributes = attributes_of(layer);
  const ChosenAttributes chosen = choose(attributes);
  Shapes all{.projection = projection_of(layer, has_places ? attributes : std::vector<std::string>()),
             .attribute = attributes.at(chosen.label)};
  faults.forget();
  while (const auto feature = owned(SVMTOOL_GDAL(OGR_L_GetNextFeature)(layer), SVMTOOL_GDAL(OGR_F_Destroy))) {
    Shape shape{label_of(feature.get(), static_cast<int>(chosen.label))};
    if (chosen.picture) shape.picture = label_of(feature.get(), static_cast<int>(*chosen.picture));
    OGRGeometryH geometry = SVMTOOL_GDAL(OGR_F_GetGeometryRef)(feature.get());
    if (geometry != nullptr && !shape.label.empty()) {
      const auto straight =
          owned(SVMTOOL_GDAL(OGR_G_GetLinearGeometry)(geometry, 0, nullptr), SVMTOOL_GDAL(OGR_G_DestroyGeometry));
      if (straight) add_outlines(straight.get(), shape, all.vertices);
    }
    all.unlabelled += shape.outlines.empty() ? 1 : 0;
    if (!shape.outlines.empty()) all.shapes.push_back(std::move(shape));
  }
  faults.check("it is damaged");
  return all;
}

}  // namespace svmtool
