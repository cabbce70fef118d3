#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace svmtool {

class Picture;

/// One way to turn an image into a block of numbers. Saved models depend on those numbers, so they never change:
/// a better version of a descriptor is a new descriptor, with a new name.
struct Descriptor {
  std::string_view name;
  std::size_t size = 0;
  double spread_floor = 0;  ///< See `Block`. About a quarter of the block's spread on photographs.
  std::function<std::vector<double>(Picture&)> describe;
};

/// Every descriptor, with `bins` levels a channel in `rgb`. Throws a UsageError on `bins` out of range.
std::vector<Descriptor> descriptor_table(int bins);

/// Throws an Error if `table` has none of that name.
const Descriptor& find_descriptor(std::span<const Descriptor> table, std::string_view name);

// Each is defined, and explained, in the file of its name.
Descriptor rgb_descriptor(int bins);
Descriptor hsv_descriptor();
Descriptor quantiles_descriptor();
Descriptor lbp_descriptor();
Descriptor rilbp_descriptor();
Descriptor structure_descriptor();
Descriptor coherence_descriptor();
Descriptor covariance_descriptor();
Descriptor texture_descriptor();
Descriptor contours_descriptor();
Descriptor layout_descriptor();

}  // namespace svmtool
