#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/options.hpp"
#include "image/raster.hpp"

// What a file says that its bands are: their names, and the units of their numbers.
namespace svmtool {

/// Parses the XML of GDAL's metadata tag, for an image of `count` bands. Returns null if no band is described.
std::shared_ptr<const BandMeanings> parse_band_meanings(std::string_view xml, int count);

/// Each band's name in lower case, where the last bands may have "". Empty if another name is missing or repeated.
std::vector<std::string> distinct_names(const BandMeanings& meanings);

/// `names` without the last ones, which are "".
std::span<const std::string> named_part(std::span<const std::string> names);

/// Rearranges `raster` as though its file held the bands `training`, in their order and with their colours. A raster
/// with none of these names is left alone, and one with only some is refused. Bands with other names are dropped,
/// unless they must stand for those that had no name in training. `raster.bands` must have been read.
void order_bands(Raster& raster, const NamedBands& training);

/// Whether some band has a scale or an offset.
bool has_units(const Raster& raster);

/// Converts deep colours to floats in their bands' units. The colours come from the bands `rgb`, counted from 1.
void scale_colours(Raster& raster, const std::array<int, 3>& rgb);

}  // namespace svmtool
