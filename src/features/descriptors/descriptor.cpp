#include "features/descriptors/descriptor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "svmtool/error.hpp"
#include "svmtool/extractor.hpp"
#include "svmtool/names.hpp"

namespace svmtool {

std::vector<Descriptor> descriptor_table(int bins) {
  if (bins < kMinBins || bins > kMaxBins) {
    throw UsageError(fmt::format("the number of bins must be from {} to {}, not {}", kMinBins, kMaxBins, bins));
  }
  return {
      rgb_descriptor(bins),     // the paper's colour histogram
      hsv_descriptor(),         // hue, saturation and value
      quantiles_descriptor(),   // the range of brightness and of colour
      lbp_descriptor(),         // local binary patterns
      rilbp_descriptor(),       // the same without direction, at several scales and contrasts
      structure_descriptor(),   // how strong and how straight the edges are
      coherence_descriptor(),   // over what distance they keep their direction
      covariance_descriptor(),  // how colour and detail vary together
      texture_descriptor(),     // how spots, edges and lines of several sizes occur together
      contours_descriptor(),    // what the long, straight edges are made of
      layout_descriptor(),      // where colours and edges lie in the frame
  };
}

const Descriptor& find_descriptor(std::span<const Descriptor> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Descriptor::name);
  if (found == table.end()) {
    throw Error(fmt::format("unknown descriptor {}", in_quotes(name)), "a newer version of svmtool may have it");
  }
  return *found;
}

}  // namespace svmtool
