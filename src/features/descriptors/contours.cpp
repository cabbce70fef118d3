// The covariance of colour with the straightness of the luma's edges. It says what the long, straight things in an
// image are made of: a pale road, a dark river and a hedge between fields are all lines, but not the same lines.

#include "features/descriptors/descriptor.hpp"
#include "features/steps/described_image.hpp"
#include "features/steps/responses.hpp"

namespace svmtool {
namespace {

/// Three variables for the edges, and three for each channel.
constexpr std::size_t kVariables = 3 + 3 * kChannels.size();

/// Each value times twice its agreement: kept along contours, and suppressed elsewhere.
Samples weighted(Samples values, const Samples& agreements) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<std::int16_t>(values[i] * agreements[i] / (kFullAgreement / 2));
  }
  return values;
}

/// Everything here is at the size of the orientation field, half that of the reduced image.
std::vector<double> describe_contours(DescribedImage& image) {
  const OrientationField& field = image.orientations(0);
  const Plane wide_strength = blurred(field.strength, 2);
  const Samples straightness =
      values_of(agreement({blurred(field.doubled[0], 2), blurred(field.doubled[1], 2)}, wide_strength));

  std::vector<Samples> variables{straightness, signed_roots(values_of(field.strength)),
                                 weighted(signed_roots(values_of(wide_strength)), straightness)};
  for (const Channel channel : kChannels) {
    const Plane fine = decimated(image.smooth(channel, 2), 2);
    const Samples spots = signed_roots(difference(fine, decimated(image.smooth(channel, 3), 2)));
    variables.push_back(colour_of(fine, channel));
    variables.push_back(spots);
    variables.push_back(weighted(weighted(spots, straightness), straightness));
  }
  return log_covariance(variables);
}

}  // namespace

Descriptor contours_descriptor() {
  return {.name = "contours", .size = triangle_size(kVariables), .spread_floor = 1.2, .describe = describe_contours};
}

}  // namespace svmtool
