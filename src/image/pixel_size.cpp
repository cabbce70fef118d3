#include "image/pixel_size.hpp"

#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "base/tokens.hpp"
#include "image/byte_reader.hpp"
#include "image/codecs/codecs.hpp"
#include "image/codecs/tiff_page.hpp"

namespace svmtool {
namespace {

/// The length of `unit` in metres, or 0 if it is unknown.
double metres_of(std::string_view unit) {
  static const std::map<std::string, double, std::less<>> units{
      {"Å", 1e-10},       {"nm", 1e-9},     {"um", 1e-6},      {"µm", 1e-6}, {"μm", 1e-6}, {"\xB5m", 1e-6},
      {"\\u00B5m", 1e-6}, {"micron", 1e-6}, {"microns", 1e-6}, {"mm", 1e-3}, {"cm", 1e-2}, {"m", 1}};
  const auto found = units.find(unit);
  return found == units.end() ? 0 : found->second;
}

/// What follows `key` in `text`, up to the end of its line or field.
std::string_view value_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + key.size());
  return trim(text.substr(0, text.find_first_of("\n|")));
}

double ome_pixel_area(const std::string& description) {
  pugi::xml_document document;
  document.load_buffer(description.data(), description.size());
  const pugi::xml_node pixels =
      document.find_node([](pugi::xml_node node) { return !node.attribute("SizeX").empty(); });
  const auto side = [&](const std::string& name) {
    return parse_number(pixels.attribute(name.c_str()).value()).value_or(0) *
           metres_of(pixels.attribute((name + "Unit").c_str()).as_string("µm"));
  };
  return side("PhysicalSizeX") * side("PhysicalSizeY");
}

double area_if_microscopic(cv::Size2d pixels_to_a_metre) {
  constexpr double kFinestPrint = 1300 / 0.0254;
  return pixels_to_a_metre.width > kFinestPrint ? 1 / pixels_to_a_metre.area() : 0;
}

double tiff_pixel_area(const TiffPage::Facts& facts) {
  const std::string& description = facts.description;
  if (description.find("PhysicalSizeX") != std::string::npos) return ome_pixel_area(description);
  if (description.starts_with("Aperio"))
    return std::pow(parse_number(value_after(description, "|MPP =")).value_or(0) * 1e-6, 2);
  const double unit = description.starts_with("ImageJ=") ? metres_of(value_after(description, "\nunit=")) : 0;
  if (unit > 0) return unit * unit / facts.resolution.area();
  return facts.unit_metres > 0 ? area_if_microscopic(facts.resolution / facts.unit_metres) : 0;
}

/// The pHYs chunk comes before the pixels. It has the pixels per unit in x and y, and then 1 if the unit is the metre.
double png_pixel_area(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::size_t at = bytes.substr(0, bytes.find("IDAT")).find("\0\0\0\x09pHYs"sv);
  if (at == std::string_view::npos || at + 17 > bytes.size() || bytes[at + 16] != 1) return 0;
  ByteReader chunk(bytes.substr(at + 8), "PNG", std::endian::big);
  const double across = chunk.number(4);
  return area_if_microscopic(cv::Size2d(across, chunk.number(4)));
}

}  // namespace

std::optional<double> stated_pixel_area(const std::string& path) {
  const FileBytes bytes(path);
  const Codec codec = codec_for(bytes.view());
  const double area = codec == decode_tiff  ? tiff_pixel_area(TiffPage(bytes.view(), 0).facts())
                      : codec == decode_png ? png_pixel_area(bytes.view())
                                            : 0;
  return area > 0 && std::isfinite(area) ? std::optional(area) : std::nullopt;
}

}  // namespace svmtool
