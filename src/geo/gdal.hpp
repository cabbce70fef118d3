#pragma once

#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "platform/library.hpp"

/// A function of GDAL's C interface, which is loaded on first need: SVMTOOL_GDAL(GDALClose)(dataset).
#define SVMTOOL_GDAL(name) SVMTOOL_FUNCTION(::svmtool::gdal(), name)

// Only the sources of this folder include this header, so GDAL's types go no further.
namespace svmtool {

/// GDAL brings over a hundred libraries with it, which would slow every start.
const Library& gdal();
inline bool has_gdal() { return gdal().is_loaded(); }

/// One of GDAL's objects, with the function that releases it.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Handle, class Release>
Owned<Handle> owned(Handle handle, Release release) {
  return handle == nullptr ? nullptr : Owned<Handle>(handle, release);
}

/// While one lives, GDAL prints nothing on this thread, and its first failure is kept here.
class GdalFaults {
 public:
  GdalFaults();
  ~GdalFaults();
  GdalFaults(const GdalFaults&) = delete;
  GdalFaults& operator=(const GdalFaults&) = delete;

  /// Throws an Error that starts with `what` if there has been a failure, or unless `succeeded`.
  void check(const std::string& what, bool succeeded = true) const;
  void forget() { first_.clear(); }

 private:
  std::string first_;
};

/// While one lives, GDAL on this thread follows no URL that a file names. Instances must not nest.
class GdalOffline {
 public:
  GdalOffline();
  ~GdalOffline();
  GdalOffline(const GdalOffline&) = delete;
  GdalOffline& operator=(const GdalOffline&) = delete;
};

/// `path` in a form that GDAL takes for a local file, and never for a URL or a connection string.
std::string local_name(const std::string& path);

/// A list of strings as GDAL takes it: it points into `texts`, and ends with a null.
std::vector<const char*> c_strings(const std::vector<std::string>& texts);

/// A coordinate system with the easting first, from WKT or a name such as EPSG:4326.
Owned<OGRSpatialReferenceH> coordinate_system(const std::string& text);

}  // namespace svmtool
