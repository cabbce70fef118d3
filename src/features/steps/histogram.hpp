#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace svmtool {

/// Counts how often each bin number occurs.
class Histogram {
 public:
  using Bin = std::uint16_t;

  explicit Histogram(std::size_t size) : counts_(size) {}

  /// Each of `bins` must be below the histogram's size.
  void add(std::span<const Bin> bins);

  /// The counts over their total.
  [[nodiscard]] std::vector<double> shares() const;

 private:
  /// Neighbouring pixels tend to share a bin, and each increment would wait for the one before it. So every bin has
  /// several counters, used in turn.
  static constexpr std::size_t kCounters = 8;

  std::vector<std::array<std::uint32_t, kCounters>> counts_;
  std::size_t total_ = 0;
};

/// The square root of each share. The Euclidean distance between such roots is the Hellinger distance, in which a rare
/// bin is not drowned by a common one.
std::vector<double> square_roots(std::vector<double> shares);

/// The share of `pixels` (continuous, three 8-bit channels) in each cell of a grid with `levels[c]` equal steps
/// along channel c. A value v is at step v * levels[c] / 256, and the first channel's step varies fastest.
std::vector<double> colour_histogram(const cv::Mat& pixels, const std::array<int, 3>& levels);

}  // namespace svmtool
