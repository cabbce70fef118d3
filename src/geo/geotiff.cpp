#include "geo/geotiff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <pugixml.hpp>
#include <sstream>
#include <system_error>
#include <utility>

#include "geo/gdal.hpp"
#include "svmtool/names.hpp"
#include "svmtool/output.hpp"

namespace svmtool {
namespace {

std::string text_of(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
  return text.str();
}

/// GDAL keeps the names of a GeoTIFF's classes beside it, and so too a projection that its tags cannot express.
std::string category_file(std::span<const MapKey> legend, const std::string& projection) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("PAMDataset");
  if (!projection.empty()) root.append_child("SRS").text() = projection.c_str();
  pugi::xml_node band = root.append_child("PAMRasterBand");
  band.append_attribute("band") = 1;
  pugi::xml_node list = band.append_child("CategoryNames");
  std::vector<std::string> names(std::ranges::max(legend, {}, &MapKey::value).value + 1);
  for (const MapKey& key : legend) names[key.value] = printable(key.name);
  for (const std::string& name : names) list.append_child("Category").text() = name.c_str();
  return text_of(document);
}

/// Without a style, QGIS would show two bands as red and green.
std::string style_file(std::span<const MapKey> legend) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("qgis");
  root.append_attribute("version") = "3.0.0";
  pugi::xml_node renderer = root.append_child("pipe").append_child("rasterrenderer");
  renderer.append_attribute("type") = "paletted";
  renderer.append_attribute("band") = 1;
  renderer.append_attribute("opacity") = 1;
  pugi::xml_node palette = renderer.append_child("colorPalette");
  for (const MapKey& key : legend) {
    pugi::xml_node entry = palette.append_child("paletteEntry");
    entry.append_attribute("value") = key.value;
    entry.append_attribute("color") = fmt::format("#{:02x}{:02x}{:02x}", key.rgb[0], key.rgb[1], key.rgb[2]).c_str();
    entry.append_attribute("alpha") = 255;
    entry.append_attribute("label") = printable(key.name).c_str();
  }
  return text_of(document);
}

}  // namespace

std::uint16_t spare_value(std::span<const MapKey> legend) {
  const auto is_taken = [&](std::uint16_t value) { return std::ranges::count(legend, value, &MapKey::value) > 0; };
  if (!is_taken(0)) return 0;
  std::uint16_t value = needs_16_bits(legend) ? UINT16_MAX : UINT8_MAX;
  while (is_taken(value)) --value;
  return value;
}

bool needs_16_bits(std::span<const MapKey> legend) {
  return std::ranges::max(legend, {}, &MapKey::value).value > UINT8_MAX;
}

GeoTiffWriter::GeoTiffWriter(std::string path, cv::Size size, std::optional<Georeference> place,
                             std::vector<MapKey> legend, bool is_plain)
    : path_(std::move(path)), place_(std::move(place)), legend_(std::move(legend)), output_(path_, OutputKind::Map) {
  if (!is_plain) {
    categories_.emplace(path_ + ".aux.xml", OutputKind::MapCategories);
    style_.emplace(std::filesystem::path(path_).replace_extension(".qml"), OutputKind::MapStyle);
  }
  const GdalFaults faults;
  const std::array<const char*, 7> options{"TILED=YES",
                                           "COMPRESS=DEFLATE",
                                           "ZLEVEL=1",
                                           "INTERLEAVE=BAND",
                                           "BIGTIFF=IF_SAFER",
                                           is_plain ? nullptr : "PHOTOMETRIC=PALETTE",
                                           nullptr};
  file_ = owned(SVMTOOL_GDAL(GDALCreate)(
                    SVMTOOL_GDAL(GDALGetDriverByName)("GTiff"), local_name(output_.working_name()).c_str(), size.width,
                    size.height, is_plain ? 1 : 2, needs_16_bits(legend_) ? GDT_UInt16 : GDT_Byte, options.data()),
                SVMTOOL_GDAL(GDALClose));
  if (file_) describe();
  faults.check("cannot write " + printable(path_), file_ != nullptr);
}

GeoTiffWriter::~GeoTiffWriter() {
  const GdalFaults quiet;
  file_.reset();
}

void GeoTiffWriter::describe() {
  if (place_) {
    SVMTOOL_GDAL(GDALSetGeoTransform)(file_.get(), place_->transform.data());
    if (!place_->projection.empty()) SVMTOOL_GDAL(GDALSetProjection)(file_.get(), place_->projection.c_str());
  }
  GDALRasterBandH classes = SVMTOOL_GDAL(GDALGetRasterBand)(file_.get(), 1);
  SVMTOOL_GDAL(GDALSetRasterNoDataValue)(classes, spare_value(legend_));
  SVMTOOL_GDAL(GDALSetDescription)(classes, style_ ? "class" : "class from svmtool");
  if (!style_) return;
  GDALRasterBandH confidence = SVMTOOL_GDAL(GDALGetRasterBand)(file_.get(), 2);
  SVMTOOL_GDAL(GDALSetDescription)(confidence, "confidence in percent");
  SVMTOOL_GDAL(GDALSetRasterNoDataValue)(confidence, spare_value(legend_));
  const auto colours = owned(SVMTOOL_GDAL(GDALCreateColorTable)(GPI_RGB), SVMTOOL_GDAL(GDALDestroyColorTable));
  for (const MapKey& key : legend_) {
    const GDALColorEntry colour{key.rgb[0], key.rgb[1], key.rgb[2], 255};
    SVMTOOL_GDAL(GDALSetColorEntry)(colours.get(), key.value, &colour);
    SVMTOOL_GDAL(GDALSetMetadataItem)
    (classes, fmt::format("CLASS_{}", key.value).c_str(), printable(key.name).c_str(), nullptr);
  }
  SVMTOOL_GDAL(GDALSetRasterColorTable)(classes, colours.get());
}

void GeoTiffWriter::write(const cv::Rect& window, const Cells& cells) {
  const GdalFaults faults;
  const CPLErr status = SVMTOOL_GDAL(GDALDatasetRasterIO)(
      file_.get(), GF_Write, window.x, window.y, window.width, window.height, cells.data, cells.cols, cells.rows,
      GDT_UInt16, style_ ? 2 : 1, nullptr, sizeof(cv::Vec2w), static_cast<int>(cells.step), sizeof(std::uint16_t));
  faults.check("cannot write " + printable(path_), status == CE_None);
}

void GeoTiffWriter::commit() {
  const GdalFaults faults;
  file_.reset();
  faults.check("cannot write " + printable(path_));
  if (categories_ && style_) {
    categories_->write(category_file(legend_, place_ ? place_->projection : ""));
    style_->write(style_file(legend_));
    OutputFile::commit_together({&output_, &*categories_, &*style_});
  } else {
    output_.commit();
  }
  std::error_code ignored;
  std::filesystem::remove(path_ + ".ovr", ignored);  // Overviews of an older map would be shown in this one's place.
}

}  // namespace svmtool
