#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/types.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "data/regions/marking.hpp"

namespace svmtool {

/// A labelled pixel that may become a sample.
struct Spot {
  double rank = 0;  ///< The spots of lowest rank are kept.
  std::size_t image = 0;
  cv::Point pixel;
  cv::Rect tile;
  std::pair<std::size_t, std::uint32_t> region;  ///< Its image, or 0 if images share regions, and its number.
  const std::string* label = nullptr;
  std::size_t group = 0;
};

/// Draws at most so many pixels of each class, from one image after another. Neighbours are near-copies, so a region
/// gets a share in proportion to the square root of its area, spread evenly over it. The draw is always the same.
class PixelSampler {
 public:
  PixelSampler(std::size_t per_class, int tile) : per_class_(per_class), tile_(tile) {}

  void add(Marking marking, std::size_t image, cv::Size size, bool is_shared);

  /// Forgets all pixels of a class.
  void drop(const std::string& label);

  [[nodiscard]] std::uint64_t marked() const;
  /// The drawn spots, lowest rank first. Their labels live as long as this object.
  [[nodiscard]] std::vector<Spot> spots() const;

 private:
  void add_region(std::span<const Run> runs, Spot spot, cv::Size size, std::vector<Spot>& heap);

  std::size_t per_class_;
  int tile_;
  std::map<std::string, std::uint64_t> marked_;
  std::map<std::string, std::vector<Spot>> heaps_;
};

}  // namespace svmtool
