// The histogram of Boughorbel, Tarel and Boujemaa: the share of the pixels in each cell of the RGB cube.
// With 4 levels a channel, bin = (r >> 6) * 16 + (g >> 6) * 4 + (b >> 6). Every pixel counts, just as it is.

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/histogram.hpp"

namespace svmtool {

Descriptor rgb_descriptor(int bins) {
  return {.name = "rgb",
          .size = static_cast<std::size_t>(bins) * bins * bins,
          .spread_floor = 0.1,
          .describe = [bins](DescribedImage& image) {
            return colour_histogram(image.pixels(), {bins, bins, bins});
          }};
}

}  // namespace svmtool
