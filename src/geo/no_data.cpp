#include "geo/no_data.hpp"

#include <array>
#include <filesystem>
#include <opencv2/core.hpp>
#include <system_error>
#include <vector>

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "geo/gdal.hpp"
#include "image/format.hpp"
#include "platform/files.hpp"

namespace svmtool {
namespace {

/// The names of the sidecar files of `path` that mark no-data.
std::vector<std::string> no_data_files(const std::string& path) {
  std::vector<std::string> names;
  for (const std::string_view ending : {".aux.xml", ".msk", ".MSK"}) {
    const std::string file = path + std::string(ending);
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) continue;
    const std::string name = std::filesystem::path(file).filename();
    const bool is_aux_xml = ending == ".aux.xml";
    if (!is_aux_xml && !starts_as_tiff(InputFile(file)))
      throw Error("its mask " + printable(name) + " is not a TIFF", "remove it");
    if (!is_aux_xml || lower_case(InputFile(file).read_up_to(0, kMaxLineBytes)).find("nodata") != std::string::npos)
      names.push_back(name);
  }
  return names;
}

/// Opens a raster so that GDAL sees no other files beside it than `sidecars`.
Owned<GDALDatasetH> open_with(const std::string& path, std::vector<std::string> sidecars) {
  constexpr std::array<const char*, 8> kDrivers{"GTiff", "PNG", "JPEG", "BMP", "GIF", "PNM", "WEBP", nullptr};
  sidecars.insert(sidecars.begin(), std::filesystem::path(path).filename());
  return owned(SVMTOOL_GDAL(GDALOpenEx)(local_name(path).c_str(), GDAL_OF_RASTER, kDrivers.data(), nullptr,
                                        c_strings(sidecars).data()),
               SVMTOOL_GDAL(GDALClose));
}

/// Not zero where the mask of `band` says that nothing was measured.
cv::Mat missing_in(GDALRasterBandH band, const cv::Rect& window) {
  const GdalFaults faults;
  cv::Mat valid(window.size(), CV_8U);
  const CPLErr result =
      SVMTOOL_GDAL(GDALRasterIO)(SVMTOOL_GDAL(GDALGetMaskBand)(band), GF_Read, window.x, window.y, window.width,
                                 window.height, valid.data, window.width, window.height, GDT_Byte, 0, 0);
  faults.check("its mask of no-data cannot be read", result == CE_None);
  return valid == 0;
}

}  // namespace

void add_stated_no_data(const std::string& path, Scene& scene) {
  const std::vector<std::string> sidecars = no_data_files(path);
  if (sidecars.empty() && !(scene.holds_codes() && starts_as_tiff(InputFile(path)) && has_gdal())) return;
  if (!has_gdal()) {
    throw Error(printable(sidecars.front()) + " marks its no-data, and only GDAL reads that",
                "install it (Debian: gdal-bin), or move that file away");
  }
  const GdalFaults faults;
  const GdalOffline offline;
  const Owned<GDALDatasetH> file = open_with(path, sidecars);
  if (!file && sidecars.empty()) return;
  if (!file) faults.check("GDAL cannot open it, to read " + printable(sidecars.front()), false);

  std::vector<GDALRasterBandH> bands;
  for (int number = 1; number <= SVMTOOL_GDAL(GDALGetRasterCount)(file.get()); ++number) {
    GDALRasterBandH band = SVMTOOL_GDAL(GDALGetRasterBand)(file.get(), number);
    const int flags = SVMTOOL_GDAL(GDALGetMaskFlags)(band);
    // The decoder knows transparency, and a value that the file itself states.
    if ((flags & (GMF_ALL_VALID | GMF_ALPHA)) != 0 || (flags == GMF_NODATA && sidecars.empty())) continue;
    bands.push_back(band);
    if ((flags & GMF_PER_DATASET) != 0) break;
  }
  if (bands.empty()) return;
  // As in `find_no_data`: a real colour may well have 0 or 255 in one band, but not -9999.
  const bool takes_all = SVMTOOL_GDAL(GDALGetRasterDataType)(bands[0]) == GDT_Byte ||
                         SVMTOOL_GDAL(GDALGetRasterNoDataValue)(bands[0], nullptr) == 0;
  const cv::Size size(SVMTOOL_GDAL(GDALGetRasterXSize)(file.get()), SVMTOOL_GDAL(GDALGetRasterYSize)(file.get()));
  scene.add_no_data(size, [file, bands, takes_all](const cv::Rect& window) {
    static_cast<void>(file);  // The capture keeps the bands alive.
    cv::Mat missing = missing_in(bands[0], window);
    for (std::size_t b = 1; b < bands.size(); ++b) {
      const cv::Mat more = missing_in(bands[b], window);
      missing = takes_all ? missing & more : missing | more;
    }
    return missing;
  });
}

}  // namespace svmtool
