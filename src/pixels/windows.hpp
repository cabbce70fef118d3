#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/hash.hpp"
#include "data/regions/marked_images.hpp"

namespace svmtool {

/// A part of one of the marked images.
struct Window {
  std::size_t image = 0;
  cv::Rect area;
};

inline std::uint64_t hash_point(cv::Point point, std::uint64_t seed) {
  const std::array place{point.x, point.y};
  return hash_bytes(bytes_of(std::span<const int>(place)), seed);
}

/// In each square of `kWindowSide` that has marks, the box around those. They are in reading order.
std::vector<cv::Rect> marked_areas(const MarkedImage& image);

/// The whole square that `area` lies in, within an image of `size`.
cv::Rect square_around(const cv::Rect& area, cv::Size size);

/// Every marked area of every image, in an order of which any start is a fair sample: the classes take turns, so that
/// the rare ones come early. Neighbouring squares stay together, since they share the network's work.
std::vector<Window> stratified_windows(const MarkedImages& data, std::uint64_t seed);

/// Cuts `windows` off once their areas, with the filters' margins, add up to `pixels`.
std::vector<Window> first_windows(std::vector<Window> windows, double pixels);

/// Cuts `windows` off once the network would have to compute `tokens` for them, with patches of `cell` pixels.
std::vector<Window> first_windows_for_network(std::vector<Window> windows, const MarkedImages& data, int cell,
                                              std::size_t tokens);

/// The areas of `windows` on each image, in reading order.
std::vector<std::vector<cv::Rect>> areas_by_image(std::span<const Window> windows, std::size_t images);

}  // namespace svmtool
