// The covariance of colour and of each channel's detail, after Tuzel, Porikli and Meer. It says, for example, that
// the bright spots are also the orange ones, or that the edges are ones of colour more than of brightness.

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/responses.hpp"

namespace svmtool {
namespace {

/// Four variables for each channel, and the coarse edges of the two chroma channels.
constexpr std::size_t kCovarianceValues = 3 * 4 + 2;

std::vector<double> describe_covariance(DescribedImage& image) {
  std::vector<Samples> variables = colours(image);
  for (const Channel channel : kChannels) {
    variables.push_back(signed_roots(band_pass(image, channel, 2)));
    variables.push_back(signed_roots(band_pass(image, channel, 3)));
    variables.push_back(signed_roots(edge_strength(image, channel, 2)));
  }
  for (const Channel channel : kChromaChannels) variables.push_back(signed_roots(edge_strength(image, channel, 3)));
  return log_covariance(variables);
}

}  // namespace

Descriptor covariance_descriptor() {
  return {.name = "covariance",
          .size = triangle_size(kCovarianceValues),
          .spread_floor = 1.2,
          .describe = describe_covariance};
}

}  // namespace svmtool
