#include "geo/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/phrases.hpp"
#include "base/tokens.hpp"
#include "geo/gdal.hpp"
#include "platform/encoding.hpp"
#include "platform/files.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// What GDAL takes once it has read shapes and projected them.
constexpr std::size_t kVectorGdalBytes = 48 * kMebibyte;

/// The formats that hold their own shapes. A VRT or a service's description could name any source, and is not here.
constexpr std::string_view kLocalDrivers =
    "ESRI Shapefile,GPKG,SQLite,GeoJSON,GeoJSONSeq,ESRIJSON,TopoJSON,JSONFG,CSV,FlatGeobuf,Parquet,Arrow,OpenFileGDB,"
    "LIBKML,KML,GML,GPX,GeoRSS,MapInfo File,DXF,CAD,DGN,OGR_GMT,JML,OSM,Idrisi,XLSX,XLS,ODS";

/// A file under the name by which GDAL can open it. QuPath may write a bare list of features, which GDAL reads only as
/// a collection, so that is made one in memory.
class VectorFile {
 public:
  explicit VectorFile(const std::string& path) : name_(local_name(path)) {
    if (!extension_of(path).ends_with("json") || !trim(InputFile(path).read_up_to(0, 64)).starts_with('[')) return;
    text_ = fmt::format(R"({{"type": "FeatureCollection", "features": {}}})", FileBytes(path).view());
    name_ = fmt::format("/vsimem/svmtool-{}.geojson", fmt::ptr(this));
    VSILFILE* file = SVMTOOL_GDAL(VSIFileFromMemBuffer)(name_.c_str(), reinterpret_cast<GByte*>(text_.data()),
                                                        text_.size(), /*bTakeOwnership=*/0);
    if (file != nullptr) SVMTOOL_GDAL(VSIFCloseL)(file);
  }
  ~VectorFile() {
    if (!text_.empty()) SVMTOOL_GDAL(VSIUnlink)(name_.c_str());
  }
  VectorFile(const VectorFile&) = delete;
  VectorFile& operator=(const VectorFile&) = delete;

  [[nodiscard]] std::size_t bytes() const { return text_.size(); }

  /// `x` and `y` list the names that a table's columns of coordinates may have.
  [[nodiscard]] Owned<GDALDatasetH> open(const std::string& x, const std::string& y, const std::string& encoding,
                                         const GdalFaults& faults) const {
    const std::vector<std::string> drivers = split(kLocalDrivers, ',');
    // With an @, a driver that lacks the option does not complain.
    std::vector<std::string> options{"@X_POSSIBLE_NAMES=" + x, "@Y_POSSIBLE_NAMES=" + y, "@NATIVE_DATA=YES",
                                     "@DOWNLOAD_SCHEMA=NO"};
    if (!encoding.empty()) options.push_back("@ENCODING=" + encoding);
    auto file = owned(SVMTOOL_GDAL(GDALOpenEx)(name_.c_str(), GDAL_OF_VECTOR, c_strings(drivers).data(),
                                               c_strings(options).data(), nullptr),
                      SVMTOOL_GDAL(GDALClose));
    if (!file && extension_of(name_) == ".vrt") {
      throw Error("a VRT is not read, since its sources may lie on other machines",
                  "give the file that it names, or make a local copy with ogr2ogr");
    }
    faults.check("not a label raster, a local file of polygons or points, or JSON of COCO or labelme", file != nullptr);
    return file;
  }

 private:
  std::string name_;
  std::string text_;
};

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

/// QuPath keeps a class as an object with a name, or with several if it is derived, which it shows as "Tumor:
/// Positive".
std::string class_in(const std::string& text) {
  const auto object = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (object.contains("name") && object["name"].is_string()) return object["name"].get<std::string>();
  if (!object.contains("names") || !object["names"].is_array()) return text;
  const nlohmann::json& names = object["names"];
  if (!std::all_of(names.begin(), names.end(), [](const nlohmann::json& name) { return name.is_string(); }))
    return text;
  return join(names.get<std::vector<std::string>>(), ": ");
}

std::string label_of(OGRFeatureH feature, int attribute) {
  const OGRFieldType type = SVMTOOL_GDAL(OGR_Fld_GetType)(SVMTOOL_GDAL(OGR_F_GetFieldDefnRef)(feature, attribute));
  std::string text(trim(SVMTOOL_GDAL(OGR_F_GetFieldAsString)(feature, attribute)));
  if (text.empty()) return text;
  if (type == OFTReal) return fmt::format("{}", SVMTOOL_GDAL(OGR_F_GetFieldAsDouble)(feature, attribute));
  if (type != OFTStringList) return text.starts_with('{') ? class_in(text) : text;
  std::vector<std::string> names;
  for (char** name = SVMTOOL_GDAL(OGR_F_GetFieldAsStringList)(feature, attribute); name != nullptr && *name != nullptr;
       ++name)
    names.emplace_back(*name);
  return join(names, ": ");
}

/// QuPath notes the plane inside the geometry, which GDAL keeps only as the feature's own text.
StackPlane plane_of(OGRFeatureH feature) {
  const char* text = SVMTOOL_GDAL(OGR_F_GetNativeData)(feature);
  if (text == nullptr || std::string_view(text).find("\"plane\"") == std::string_view::npos) return {};
  const auto object = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  const auto index = [&](const std::string& axis) -> std::size_t {
    const nlohmann::json::json_pointer where("/geometry/plane/" + axis);
    if (!object.contains(where)) return 0;
    const double value = object.at(where).is_number() ? object.at(where).get<double>() : -1;
    if (value < 0 || value > 1e6) throw Error(fmt::format("a shape's plane has no valid {}", axis));
    return static_cast<std::size_t>(value);
  };
  return {index("z"), index("t")};
}

void require_few_vertices(std::size_t count) {
  if (count > kMaxVertices) throw Error(fmt::format("too many vertices: the limit is {}", kMaxVertices));
}

void add_vertices(OGRGeometryH line, Outline& outline, std::vector<cv::Point2d>& vertices) {
  const std::size_t first = vertices.size();
  const std::size_t count = SVMTOOL_GDAL(OGR_G_GetPointCount)(line);
  if (count == 0) return;
  require_few_vertices(first + count);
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

void add_feature(OGRFeatureH feature, const ChosenAttributes& chosen, Shapes& all) {
  Shape shape{.label = chosen.label ? label_of(feature, static_cast<int>(*chosen.label)) : kUnnamedKind,
              .plane = plane_of(feature)};
  if (chosen.image) shape.image = label_of(feature, static_cast<int>(*chosen.image));
  const std::size_t before = all.vertices.size();
  OGRGeometryH geometry = SVMTOOL_GDAL(OGR_F_GetGeometryRef)(feature);
  if (geometry != nullptr && !shape.label.empty()) {
    const auto straight =
        owned(SVMTOOL_GDAL(OGR_G_GetLinearGeometry)(geometry, 0, nullptr), SVMTOOL_GDAL(OGR_G_DestroyGeometry));
    if (straight) add_outlines(straight.get(), shape, all.vertices);
  }
  if (shape.outlines.empty()) {
    ++all.unlabelled;
    return;
  }
  // A list is copied when it grows, and the vertices are when they are projected.
  all.bytes += 2 * (sizeof(Shape) + shape.outlines.size() * sizeof(Outline) +
                    (all.vertices.size() - before) * sizeof(cv::Point2d)) +
               shape.label.size() + shape.image.size();
  all.shapes.push_back(std::move(shape));
}

}  // namespace

void Shapes::add_outline(std::span<const cv::Point2d> points, bool is_area) {
  if (points.empty()) return;
  require_few_vertices(vertices.size() + points.size());
  shapes.back().outlines.push_back({{vertices.size(), vertices.size() + points.size()}, is_area});
  vertices.insert(vertices.end(), points.begin(), points.end());
}

void Shapes::add_rectangle(cv::Point2d a, cv::Point2d b) {
  add_outline(std::array{a, cv::Point2d(b.x, a.y), b, cv::Point2d(a.x, b.y)}, /*is_area=*/true);
}

Shapes read_shapes(const std::string& path, const std::string& layer_name, const AttributeChoice& choose,
                   const std::string& encoding, std::size_t memory) {
  // Until the shapes are counted, the memory that a refusal asks for is estimated from the size of their file.
  std::error_code error;
  const std::size_t file_bytes = std::filesystem::file_size(path, error);
  const std::size_t likely = kVectorGdalBytes + (error ? 0 : 8 * file_bytes);
  require_memory("reading shapes with GDAL", kVectorGdalBytes, memory, likely);
  std::optional<Transcoder> transcoder;
  if (!encoding.empty()) transcoder.emplace(encoding);

  GdalFaults faults;
  const GdalOffline offline;
  const VectorFile source(path);
  auto file = source.open("lon,long,lng,longitude", "lat,latitude", encoding, faults);
  OGRLayerH first = SVMTOOL_GDAL(GDALDatasetGetLayerCount)(file.get()) == 0
                        ? nullptr
                        : SVMTOOL_GDAL(GDALDatasetGetLayer)(file.get(), 0);
  const bool has_places = first != nullptr && SVMTOOL_GDAL(OGR_L_GetGeomType)(first) != wkbNone;
  if (!has_places) file = source.open("x,easting", "y,northing", encoding, faults);
  OGRLayerH layer = choose_layer(file.get(), layer_name);
  if (SVMTOOL_GDAL(OGR_L_GetFeatureCount)(layer, /*bForce=*/0) == 0) return {};
  const std::vector<std::string> attributes = attributes_of(layer);
  const ChosenAttributes chosen = choose(attributes);
  Shapes all{.projection = projection_of(layer, has_places ? attributes : std::vector<std::string>()),
             .attribute = chosen.label ? attributes.at(*chosen.label) : "",
             .bytes = kVectorGdalBytes + source.bytes()};
  faults.forget();
  while (const auto feature = owned(SVMTOOL_GDAL(OGR_L_GetNextFeature)(layer), SVMTOOL_GDAL(OGR_F_Destroy))) {
    add_feature(feature.get(), chosen, all);
    // What does not fit is still counted, so that the refusal names the whole amount.
    if (all.bytes <= memory) continue;
    all.shapes.clear();
    all.vertices.clear();
  }
  faults.check("it is damaged");
  require_memory("holding its shapes", all.bytes, memory, std::max(all.bytes, likely));
  for (Shape& shape : all.shapes) {
    if (transcoder && !is_utf8(shape.label)) shape.label = transcoder->whole(shape.label).value_or(shape.label);
  }
  return all;
}

}  // namespace svmtool
