#include "geo/gdal.hpp"

#include <cpl_conv.h>
#include <cpl_http.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/memory.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// Both are set to "NO". /vsicurl may then open only a file of that name, and SQLite's virtual tables no other source.
constexpr std::array kOfflineSettings{"CPL_VSIL_CURL_ALLOWED_FILENAME", "OGR_SQLITE_STATIC_VIRTUAL_OGR"};

}  // namespace

const Library& gdal() {
  static const Library library = [] {
    Library loaded(
        SVMTOOL_GDAL_LIBRARY, "polygons and GeoTIFF maps need GDAL, and " SVMTOOL_GDAL_LIBRARY " cannot be loaded",
        "install it (Debian: gdal-bin); label rasters, COCO files and PNG maps work without it", Library::Lazy);
    if (!loaded.is_loaded()) return loaded;
    reinterpret_cast<decltype(&GDALSetCacheMax64)>(loaded.symbol("GDALSetCacheMax64"))(32 * kMebibyte);
    reinterpret_cast<decltype(&GDALAllRegister)>(loaded.symbol("GDALAllRegister"))();
    return loaded;
  }();
  return library;
}

GdalOffline::GdalOffline() {
  const CPLHTTPFetchCallbackFunc refuse = [](const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*tell*/,
                                             void* /*listener*/, CPLHTTPFetchWriteFunc /*write*/, void* /*sink*/,
                                             void* /*own*/) {
    auto* result = static_cast<CPLHTTPResult*>(SVMTOOL_GDAL(CPLCalloc)(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    return result;
  };
  SVMTOOL_GDAL(CPLHTTPPushFetchCallback)(refuse, nullptr);
  for (const char* setting : kOfflineSettings) SVMTOOL_GDAL(CPLSetThreadLocalConfigOption)(setting, "NO");
}

GdalOffline::~GdalOffline() {
  for (const char* setting : kOfflineSettings) SVMTOOL_GDAL(CPLSetThreadLocalConfigOption)(setting, nullptr);
  SVMTOOL_GDAL(CPLHTTPPopFetchCallback)();
}

GdalFaults::GdalFaults() {
  const auto keep = [](CPLErr level, CPLErrorNum /*number*/, const char* message) {
    std::string& first = static_cast<GdalFaults*>(SVMTOOL_GDAL(CPLGetErrorHandlerUserData)())->first_;
    if (level >= CE_Failure && first.empty()) first = message;
  };
  SVMTOOL_GDAL(CPLPushErrorHandlerEx)(keep, this);
}

GdalFaults::~GdalFaults() { SVMTOOL_GDAL(CPLPopErrorHandler)(); }

void GdalFaults::check(const std::string& what, bool succeeded) const {
  if (!succeeded || !first_.empty()) throw Error(what + (first_.empty() ? "" : ": " + printable(first_)));
}

std::string local_name(const std::string& path) {
  const std::string whole = std::filesystem::absolute(path);
  return whole.starts_with("/vsi") ? "/." + whole : whole;
}

std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<const char*> list(texts.size() + 1, nullptr);
  std::ranges::transform(texts, list.begin(), [](const std::string& text) { return text.c_str(); });
  return list;
}

Owned<OGRSpatialReferenceH> coordinate_system(const std::string& text) {
  const GdalFaults faults;
  auto system = owned(SVMTOOL_GDAL(OSRNewSpatialReference)(nullptr), SVMTOOL_GDAL(OSRRelease));
  faults.check("its projection is unknown",
               SVMTOOL_GDAL(OSRSetFromUserInput)(system.get(), text.c_str()) == OGRERR_NONE);
  SVMTOOL_GDAL(OSRSetAxisMappingStrategy)(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

}  // namespace svmtool
