#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace svmtool {

constexpr int kDefaultBins = 4;
constexpr int kMinBins = 2;
constexpr int kMaxBins = 16;

/// The consecutive columns of a feature vector that one descriptor fills.
struct Block {
  std::string name;
  std::size_t size = 0;
  /// The least root-mean-square pair distance that the block is divided by when it is weighed against others.
  /// Without it, a nearly constant block would be amplified into loud noise.
  double spread_floor = 0;

  bool operator==(const Block&) const = default;
};

/// A choice of descriptors.
struct FeatureSet {
  std::string name;                      ///< As the user wrote it: "rgb", "hsv+lbp", "rich".
  std::vector<std::string> descriptors;  ///< With presets expanded, each descriptor once.
};

/// Reads descriptors and presets joined by '+'. Throws a UsageError that lists the known names.
FeatureSet parse_feature_set(std::string_view text);

/// The blocks of `descriptors`, in that order, with `bins` levels a channel in `rgb`. Throws an Error on an unknown
/// name, and a UsageError on `bins` out of range.
std::vector<Block> descriptor_blocks(std::span<const std::string> descriptors, int bins);

/// Every name that `parse_feature_set` takes: the descriptors, then the presets.
std::vector<std::string> feature_names();

/// The length of a feature vector made of `blocks`.
std::size_t total_size(std::span<const Block> blocks);

}  // namespace svmtool
