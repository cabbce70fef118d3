#include "commands/scene_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <vector>

namespace svmtool::cli {

Option range_option(const std::string& usual) {
  return {"--range", Value::Text, "LO,HI",
          fmt::format("The values that are black and white in 16-bit and float images (default: {})", usual)};
}

Option rgb_bands_option() {
  return {"--rgb-bands", Value::Text, "R,G,B",
          "Of an image with many bands, the three, from 1, that are its red, green and blue"};
}

Option pages_option() {
  return {"--pages", Value::Text, "HOW",
          "Of a TIFF with several pages, read the first, or all as channels (default: as channels where ImageJ or OME "
          "says that they are)",
          words_of(kPages)};
}

OptionGroup region_options() {
  return {"Marked pixels (DATA is then an image, or a folder of them)",
          {{"--masks", Value::File, "FILE|DIR",
            "What is where: a label raster of whole masks or a few strokes (0 is unlabelled), polygons or points in "
            "any projection (.shp, .gpkg, .geojson...), COCO JSON, or a folder with a raster, a labelme file or "
            "GeoJSON for each image. Every pixel then gets a class. For --task count: dots in any of those forms, or a "
            "table of x, y and perhaps path and class"},
           {"--tile", Value::Text, "N",
            "Use an SVM on the tiles of N pixels a side around labelled pixels instead. 1 classifies single pixels "
            "by their bands; larger tiles take any --features. An option that only an SVM has, such as --kernel, means "
            "tiles too: of 1 pixel, or of 32 with other features than bands"},
           {"--per-class", Value::Text, "N",
            fmt::format("The most tiles of each class (default: {})", RegionOptions().per_class)},
           {"--background", Value::Text, "CLASS", "Make all that is 0 or not marked a class of this name"},
           {"--layer", Value::Text, "NAME", "The layer of a file of polygons that has several"}}};
}

std::optional<IntensityRange> read_range(const Arguments& arguments) {
  const std::vector<double> ends = arguments.numbers("--range");
  if (ends.empty()) return std::nullopt;
  if (ends.size() != 2 || !(ends[0] < ends[1]) || !std::isfinite(ends[1] - ends[0])) {
    arguments.refuse("--range", "LO,HI with LO below HI, such as 0,4095");
  }
  return IntensityRange{ends[0], ends[1]};
}

std::optional<std::array<int, 3>> read_rgb_bands(const Arguments& arguments) {
  constexpr const char* kAllowed = "three numbers of bands from 1, such as 4,3,2";
  const std::vector<double> bands = arguments.numbers("--rgb-bands", ',', kAllowed);
  if (bands.empty()) return std::nullopt;
  const auto is_band = [](double band) { return band >= 1 && band <= INT_MAX && band == std::floor(band); };
  if (bands.size() != 3 || !std::ranges::all_of(bands, is_band)) arguments.refuse("--rgb-bands", kAllowed);
  return std::array{static_cast<int>(bands[0]), static_cast<int>(bands[1]), static_cast<int>(bands[2])};
}

RegionOptions read_region_options(const Arguments& arguments) {
  if (!arguments.has("--masks"))
    refuse_flags(arguments, {"--tile", "--per-class", "--background", "--layer"}, "without --masks");
  RegionOptions options{.masks = arguments.text("--masks").value_or(""),
                        .layer = arguments.text("--layer").value_or(""),
                        .background = arguments.text("--background").value_or(""),
                        .dots = arguments.text("--task") == "count"};
  if (arguments.has("--tile")) options.tile = static_cast<int>(*arguments.whole_number("--tile", 1, INT_MAX));
  options.per_class = arguments.whole_number("--per-class", 2, INT_MAX).value_or(options.per_class);
  return options;
}

}  // namespace svmtool::cli
