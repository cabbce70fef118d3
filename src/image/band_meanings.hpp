#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/raster.hpp"

// What a file says that its bands are: their names, and the units of their numbers.
namespace svmtool {

/// Parses the XML of GDAL's metadata tag, for an image of `count` bands. Returns null if no band is described.
std::shared_ptr<const BandMeanings> parse_band_meanings(std::string_view xml, int count);

/// The bands' names in lower case, up to the last band that has one. Empty if some are missing or repeated.
std::vector<std::string> distinct_names(const BandMeanings& meanings);

/// Rearranges `raster` as though its file held the bands `wanted`, in that order. A raster with none of these names is
/// left alone, and one with only some is refused. `raster.bands` must have been read. The training images had `count`
/// bands, of which the last may have had no names. In a raster with as many, the unmatched bands take those places.
void order_bands(Raster& raster, std::span<const std::string> wanted, int count);

/// Whether some band has a scale or an offset.
bool has_units(const Raster& raster);

/// Converts deep colours to floats in their bands' units. The colours come from the bands `rgb`, counted from 1.
void scale_colours(Raster& raster, const std::array<int, 3>& rgb);

}  // namespace svmtool
