#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "base/views.hpp"
#include "svmtool/matrix.hpp"

namespace svmtool {

class DescribedImage;
class Transformer;

/// One way to turn an image into a block of numbers. Saved models depend on those numbers, so they never change:
/// a better version of a descriptor is a new descriptor, with a new name.
struct Descriptor {
  std::string_view name;
  std::size_t size = 0;
  double spread_floor = 0;  ///< See `Block`. About a quarter of the block's spread on photographs.
  std::function<std::vector<double>(DescribedImage&)> describe;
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

/// Splits the `block` of `hsv` among the patches of `grid`, for heat maps. A patch's row is the derivative of the block
/// with respect to that patch's weight in the histogram, as a token is for the mean of the tokens.
void split_hsv(DescribedImage& image, std::span<const float> block, cv::Size grid, MatrixView<float> patches);

// These two descriptors are not in the table, since they need more than a DescribedImage.

/// How many values `describe_bands` gives. A `tile` of one pixel has only the value of each band.
constexpr std::size_t bands_size(int bands, int tile) { return static_cast<std::size_t>(bands) * (tile == 1 ? 1 : 3); }

/// The mean of each of `count` bands; then, if `out` has room, their deviations, and their means over the middle third.
/// They are in the file's own units, and pixels that are no-data take no part. `bands` are as `Image` has them.
void describe_bands(const cv::Mat& bands, int count, std::span<float> out);

/// The blocks of the descriptor `network`, each as wide as a token.
inline constexpr std::array kNetworkBlocks{"network", "network.early", "network.middle", "network.late"};

/// Scales `pixels`, which are 8-bit BGR, to the network's square, and returns the values of all `kNetworkBlocks`.
/// `patches` is empty, or has a row for each patch, which then starts with its token after each stage.
std::vector<float> describe_with_network(const Transformer& transformer, const cv::Mat& pixels,
                                         MatrixView<float> patches = {});

}  // namespace svmtool
