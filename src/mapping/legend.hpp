#pragma once

#include <span>
#include <string>
#include <vector>

#include "geo/geotiff.hpp"

namespace svmtool {

/// A key for each class. Without `values`, classes that are all named by whole numbers from 1 to 65535, as a label
/// raster's are, have those, and others their positions from 1.
std::vector<MapKey> make_legend(std::span<const std::string> classes, std::span<const std::uint16_t> values = {});

}  // namespace svmtool
