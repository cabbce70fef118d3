// The covariance of the luma's spots, edges and lines at three scales, with each other and with colour. It says which
// kinds of detail occur together, and how unevenly they are spread. None of the filters has a direction.

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/responses.hpp"

namespace svmtool {
namespace {

constexpr std::size_t kTextureValues = kChannels.size() + 4 * DescribedImage::kMaxScale;

std::vector<double> describe_texture(DescribedImage& image) {
  std::vector<Samples> variables = colours(image);
  for (int scale = 1; scale <= DescribedImage::kMaxScale; ++scale) {
    const Samples spots = signed_roots(band_pass(image, Channel::kLuma, scale));
    variables.push_back(spots);
    variables.push_back(absolute(spots));
    variables.push_back(signed_roots(edge_strength(image, Channel::kLuma, scale)));
    variables.push_back(signed_roots(line_strength(image, Channel::kLuma, scale)));
  }
  return log_covariance(variables);
}

}  // namespace

Descriptor texture_descriptor() {
  return {.name = "texture", .size = triangle_size(kTextureValues), .spread_floor = 1.0, .describe = describe_texture};
}

}  // namespace svmtool
