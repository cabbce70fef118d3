#pragma once

#include <array>
#include <optional>
#include <string>

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/image.hpp"

// The options for images that are large, deep or of many bands.
namespace svmtool::cli {

inline const Choices<Pages> kPages{{"first", Pages::First}, {"channels", Pages::Channels}};

Option range_option(const std::string& usual);
Option rgb_bands_option();
Option pages_option();
OptionGroup region_options();

std::optional<IntensityRange> read_range(const Arguments& arguments);
std::optional<std::array<int, 3>> read_rgb_bands(const Arguments& arguments);
RegionOptions read_region_options(const Arguments& arguments);

/// Reads --range, --rgb-bands and --pages into FeatureOptions or MapOptions.
template <class Options>
void read_colour_options(const Arguments& arguments, Options& options) {
  options.range = read_range(arguments);
  options.rgb_bands = read_rgb_bands(arguments);
  options.pages = arguments.choice("--pages", kPages);
}

}  // namespace svmtool::cli
