#pragma once

#include <span>
#include <string>
#include <vector>

#include "geo/geotiff.hpp"

namespace svmtool {

/// A key for each class. Where all are named by whole numbers from 1 to 65535, as a label raster's are, those are their
/// values; otherwise their positions from 1. A class that is named by a colour, as #ff0000, gets that colour.
std::vector<MapKey> make_legend(std::span<const std::string> classes);

}  // namespace svmtool
