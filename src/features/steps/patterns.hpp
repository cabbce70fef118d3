#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "features/steps/plane.hpp"

// Local binary patterns, after Ojala, Pietikainen and Maenpaa. A pixel's pattern has one bit for each of its eight
// neighbours, clockwise from the right-hand one in bit 0, set if that neighbour exceeds it by more than a threshold.
namespace svmtool {

constexpr std::size_t kPatterns = 256;

/// Whether the set bits form at most one arc, as they do at an edge, a corner, a spot or in a flat region.
constexpr bool is_uniform(std::uint8_t pattern) {
  return std::popcount(static_cast<std::uint8_t>(pattern ^ std::rotl(pattern, 1))) <= 2;
}

/// The bin that each pattern is counted in.
using PatternBins = std::array<std::uint8_t, kPatterns>;

/// The share of `plane`'s pixels in each of `size` bins, with `threshold` in levels.
std::vector<double> pattern_histogram(const Plane& plane, int threshold, const PatternBins& bins, std::size_t size);

}  // namespace svmtool
