#include "geo/gdal.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "base/memory.hpp"
#include "svmtool/error.hpp"
#include "svmtool/names.hpp"

namespace svmtool {
namespace {

/// GDAL brings over a hundred libraries with it, which would slow every start. Null if it is not there.
void* library() {
  static void* const handle = [] {
    void* loaded = ::dlopen(SVMTOOL_GDAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    void* set_cache = loaded == nullptr ? nullptr : ::dlsym(loaded, "GDALSetCacheMax64");
    if (set_cache == nullptr) return static_cast<void*>(nullptr);
    reinterpret_cast<decltype(&GDALSetCacheMax64)>(set_cache)(32 * kMebibyte);
    reinterpret_cast<decltype(&GDALAllRegister)>(::dlsym(loaded, "GDALAllRegister"))();
    return loaded;
  }();
  return handle;
}

}  // namespace

bool has_gdal() { return library() != nullptr; }

void* gdal_symbol(const char* name) {
  if (void* symbol = has_gdal() ? ::dlsym(library(), name) : nullptr) return symbol;
  throw Error("polygons and GeoTIFF maps need GDAL, and " SVMTOOL_GDAL_LIBRARY " cannot be loaded",
              "install it (Debian: gdal-bin); label rasters, COCO files and PNG maps work without it");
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

Owned<OGRSpatialReferenceH> coordinate_system(const std::string& text) {
  const GdalFaults faults;
  auto system = owned(SVMTOOL_GDAL(OSRNewSpatialReference)(nullptr), SVMTOOL_GDAL(OSRRelease));
  faults.check("its projection is unknown",
               SVMTOOL_GDAL(OSRSetFromUserInput)(system.get(), text.c_str()) == OGRERR_NONE);
  SVMTOOL_GDAL(OSRSetAxisMappingStrategy)(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

}  // namespace svmtool
