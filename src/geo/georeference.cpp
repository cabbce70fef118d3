#include "geo/georeference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <pugixml.hpp>
#include <system_error>
#include <utility>
#include <vector>

#include "base/tokens.hpp"
#include "geo/gdal.hpp"
#include "image/codecs/tiff_image.hpp"
#include "image/format.hpp"
#include "image/orientation.hpp"
#include "platform/files.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

// From the OGC GeoTIFF standard.
constexpr std::uint32_t kPixelScaleTag = 33550;
constexpr std::uint32_t kTiePointTag = 33922;
constexpr std::uint32_t kTransformationTag = 34264;
constexpr std::uint32_t kKeyDirectoryTag = 34735;
constexpr int kRasterTypeKey = 1025;
constexpr int kGeographicKey = 2048;
constexpr int kProjectedKey = 3072;
constexpr int kPixelIsPoint = 2;
constexpr int kUserDefined = 32767;

/// The value of a GeoKey, or 0. After its header, the directory has four numbers for each key: its id, where its value
/// is, a count, and the value.
int geo_key(const std::vector<double>& directory, int key) {
  for (std::size_t i = 4; i + 3 < directory.size(); i += 4) {
    if (directory[i] == key && directory[i + 1] == 0)
      return static_cast<int>(std::clamp(directory[i + 3], 0.0, 65535.0));
  }
  return 0;
}

/// Converts a transform that places the centres of pixels to one that places their corners.
Georeference from_centres(Georeference place) {
  const cv::Point2d corner = place.to_ground({-0.5, -0.5});
  place.transform[0] = corner.x;
  place.transform[3] = corner.y;
  return place;
}

std::optional<Georeference> place_in_tags(const std::string& path) {
  const InputFile file(path);
  if (!starts_as_tiff(file)) return std::nullopt;
  const TiffPage page(file, 0);
  const std::vector<double> scale = page.numbers(kPixelScaleTag);
  const std::vector<double> tie = page.numbers(kTiePointTag);  // A pixel's x, y and z, and then the ground's.
  const std::vector<double> matrix = page.numbers(kTransformationTag);
  Georeference place;
  if (scale.size() >= 2 && tie.size() >= 6) {
    place.transform = {tie[3] - tie[0] * scale[0], scale[0], 0, tie[4] + tie[1] * scale[1], 0, -scale[1]};
  } else if (matrix.size() == 16) {
    place.transform = {matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]};
  } else {
    return std::nullopt;
  }
  const std::vector<double> keys = page.numbers(kKeyDirectoryTag);
  const int projected = geo_key(keys, kProjectedKey);
  const int code = projected != 0 ? projected : geo_key(keys, kGeographicKey);
  if (code != 0 && code != kUserDefined) place.projection = fmt::format("EPSG:{}", code);
  return geo_key(keys, kRasterTypeKey) == kPixelIsPoint ? from_centres(place) : place;
}

/// Parses six numbers with `separator` between them, in the order of `Georeference::transform`.
std::optional<Georeference> parse_transform(std::string_view text, char separator) {
  const std::vector<std::string> fields = split(trim(text), separator);
  Georeference place;
  if (fields.size() < place.transform.size()) return std::nullopt;
  for (std::size_t i = 0; i < place.transform.size(); ++i) {
    const std::optional<double> number = parse_number(trim(fields[i]));
    if (!number) return std::nullopt;
    place.transform[i] = *number;
  }
  return place;
}

/// The names that a world file beside the image `path` may have: a.jgw, a.jpgw or a.wld, in either case.
std::vector<std::string> world_files_of(const std::string& path) {
  const std::string ending = std::filesystem::path(path).extension();
  const std::string stem = path.substr(0, path.size() - ending.size());
  const std::string brief = ending.size() > 2 ? ending.substr(0, 2) + ending.back() : ending;
  std::vector<std::string> names;
  for (const std::string& own : {brief + "w", ending + "w", std::string(".wld")}) {
    std::string capitals = own;
    std::ranges::transform(own, capitals.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    names.insert(names.end(), {stem + lower_case(own), stem + capitals, stem + own,
                               stem + own.substr(0, own.size() - 1) + capitals.back()});
  }
  return names;
}

/// The georeference of an image's stored pixels, read without GDAL from its .aux.xml, its GeoTIFF tags or its world
/// file. The projection is set only where the tags give an EPSG code.
std::optional<Georeference> read_stated_place(const std::string& path) {
  pugi::xml_document notes;
  notes.load_file((path + ".aux.xml").c_str());
  if (auto place = parse_transform(notes.document_element().child_value("GeoTransform"), ',')) return place;
  if (auto place = place_in_tags(path)) return place;
  for (const std::string& name : world_files_of(path)) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(name, ignored)) continue;
    if (const std::optional<Georeference> lines = parse_transform(InputFile(name).read_up_to(0, 1024), '\n')) {
      const auto [a, d, b, e, c, f] = lines->transform;
      return from_centres({{c, a, b, f, d, e}});
    }
  }
  return std::nullopt;
}

/// Whether GDAL is worth loading: only a TIFF holds its own georeference, and other images have it in a sidecar file.
bool may_have_place(const std::string& path) {
  std::vector<std::string> beside = world_files_of(path);
  beside.push_back(path + ".aux.xml");
  std::error_code ignored;
  return starts_as_tiff(InputFile(path)) ||
         std::ranges::any_of(beside, [&](const std::string& name) { return std::filesystem::exists(name, ignored); });
}

/// How a file holds the image that is decoded from it.
struct Storage {
  std::size_t directory = 0;
  int orientation = 1;
};

Storage storage_of(const std::string& path, const DecodeOptions& options) {
  const InputFile file(path);
  if (!starts_as_tiff(file)) return {.orientation = embedded_orientation(FileBytes(path).view())};
  TiffPage page(file, 0);
  const std::size_t directory = std::ranges::min(find_image(page, options).directories);
  return {directory, page.facts().orientation};
}

/// A file's transform places the pixels as they are stored, which have the size `stored`. Returns the transform of the
/// upright ones. See `upright` for the orientations.
Georeference placed_upright(const Georeference& place, int orientation, cv::Size stored) {
  if (orientation < 2 || orientation > 8) return place;
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const auto& t = place.transform;
  const cv::Point2d corner = place.to_ground(cv::Point(from_right ? stored.width : 0, from_bottom ? stored.height : 0));
  cv::Point2d across = cv::Point2d(t[1], t[4]) * (from_right ? -1 : 1);
  cv::Point2d down = cv::Point2d(t[2], t[5]) * (from_bottom ? -1 : 1);
  if (orientation >= 5) std::swap(across, down);
  return {{corner.x, across.x, down.x, corner.y, across.y, down.y}, place.projection};
}

/// The place of the upright image of `size`, from GDAL if that is there.
std::optional<Georeference> best_known_place(const std::string& path, cv::Size size) {
  if (has_gdal()) return find_georeference(path);
  const std::optional<Georeference> place = read_stated_place(path);
  if (!place) return std::nullopt;
  const int orientation = storage_of(path, {}).orientation;
  return placed_upright(*place, orientation, orientation >= 5 ? cv::Size(size.height, size.width) : size);
}

}  // namespace

cv::Point2d Georeference::to_ground(cv::Point2d pixel) const {
  const auto& t = transform;
  return {t[0] + t[1] * pixel.x + t[2] * pixel.y, t[3] + t[4] * pixel.x + t[5] * pixel.y};
}

cv::Point2d Georeference::to_pixel(cv::Point2d ground) const {
  const auto& t = transform;
  const cv::Point2d d = ground - cv::Point2d(t[0], t[3]);
  return cv::Point2d(t[5] * d.x - t[2] * d.y, t[1] * d.y - t[4] * d.x) / (t[1] * t[5] - t[2] * t[4]);
}

Georeference Georeference::regridded(cv::Size pixels, cv::Size cells) const {
  const auto& t = transform;
  const double wide = static_cast<double>(pixels.width) / cells.width;
  const double high = static_cast<double>(pixels.height) / cells.height;
  return {{t[0], t[1] * wide, t[2] * high, t[3], t[4] * wide, t[5] * high}, projection};
}

std::optional<Georeference> find_georeference(const std::string& path, const DecodeOptions& options) {
  if (!has_gdal()) return std::nullopt;
  const Storage storage = storage_of(path, options);
  const std::string name =
      (storage.directory > 0 ? fmt::format("GTIFF_DIR:{}:", storage.directory + 1) : "") + local_name(path);
  const GdalFaults quiet;
  constexpr std::array<const char*, 7> kDrivers{"GTiff", "PNG", "JPEG", "BMP", "GIF", "PNM", nullptr};
  const auto file = owned(SVMTOOL_GDAL(GDALOpenEx)(name.c_str(), GDAL_OF_RASTER, kDrivers.data(), nullptr, nullptr),
                          SVMTOOL_GDAL(GDALClose));
  Georeference place;
  if (!file) return std::nullopt;
  if (SVMTOOL_GDAL(GDALGetGeoTransform)(file.get(), place.transform.data()) != CE_None) {
    if (SVMTOOL_GDAL(GDALGetGCPCount)(file.get()) == 0) return std::nullopt;
    throw Error("it is placed by control points, and not on a grid", "rectify it first, with gdalwarp for instance");
  }
  place.projection = SVMTOOL_GDAL(GDALGetProjectionRef)(file.get());
  return placed_upright(place, storage.orientation,
                        {SVMTOOL_GDAL(GDALGetRasterXSize)(file.get()), SVMTOOL_GDAL(GDALGetRasterYSize)(file.get())});
}

void reproject(std::span<cv::Point2d> points, const std::string& from, const std::string& to) {
  if (from == to || from.empty() || to.empty()) return;
  const GdalFaults faults;
  const auto transformation =
      owned(SVMTOOL_GDAL(OCTNewCoordinateTransformation)(coordinate_system(from).get(), coordinate_system(to).get()),
            SVMTOOL_GDAL(OCTDestroyCoordinateTransformation));
  faults.check("there is no way between the two projections", transformation != nullptr);
  for (cv::Point2d& point : points) {
    if (SVMTOOL_GDAL(OCTTransform)(transformation.get(), 1, &point.x, &point.y, nullptr) == 0)
      point = {HUGE_VAL, HUGE_VAL};
  }
}

void require_same_ground(const std::string& mask, const std::string& image, cv::Size size) {
  if (!may_have_place(mask)) return;
  const std::optional<Georeference> own = best_known_place(mask, size);
  const std::optional<Georeference> wanted = own ? best_known_place(image, size) : std::nullopt;
  if (!own || !wanted) return;
  if (!has_gdal() && own->projection != wanted->projection && !own->projection.empty() && !wanted->projection.empty()) {
    throw Error(fmt::format("it is in {}, but {} is in {}", own->projection, printable(image), wanted->projection),
                "bring it to the picture's grid, or install GDAL (Debian: gdal-bin), which can compare the two");
  }
  const std::array<cv::Point2d, 3> corners{cv::Point(0, 0), cv::Point(size.width, 0), cv::Point(0, size.height)};
  std::array ground{own->to_ground(corners[0]), own->to_ground(corners[1]), own->to_ground(corners[2])};
  reproject(ground, own->projection, wanted->projection);
  const auto agree = [&](cv::Point2d corner, cv::Point2d point) {
    return cv::norm(wanted->to_pixel(point) - corner) <= 0.5;
  };
  if (std::ranges::equal(corners, ground, agree)) return;
  if (const int turn = storage_of(image, {}).orientation; turn != storage_of(mask, {}).orientation) {
    throw Error(fmt::format("its orientation tag is not that of {}, which is {}", printable(image), turn),
                "give both the same orientation tag, or neither");
  }
  throw Error("it covers other ground than " + printable(image),
              "bring it to the picture's grid, with gdalwarp for instance");
}

}  // namespace svmtool
