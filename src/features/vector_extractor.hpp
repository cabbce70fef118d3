#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "features/readings.hpp"

namespace svmtool {

/// Whether a block is a mean over the patches of an image, or the root of one.
inline bool has_places(const Block& block) { return block.name.starts_with("network.") || block.name == "hsv"; }

/// The features of consecutive samples, with all that was found in reading them.
struct VectorBatch {
  std::size_t first = 0;  ///< The position of its first sample.
  Matrix<float> vectors;  ///< Unweighted. The row of a failed sample is zero.
  std::vector<Reading> readings;
  /// With `PassOptions::tokens`, a matrix for each sample. A patch's row holds its part in each block that
  /// `has_places`, starting with its token after each stage of the network.
  std::vector<Matrix<float>> tokens{};
};

/// The implementation of Extractor. The library uses it directly, for the readings and tokens of each batch.
class VectorExtractor {
 public:
  using Receiver = std::function<void(VectorBatch&)>;
  /// Samples that are too many to list: `at` makes each when it is needed, on any thread.
  struct Source {
    std::size_t count = 0;
    std::function<Sample(std::size_t)> at;
    const char* stage = "reading images";
  };

  explicit VectorExtractor(FeatureSpace space, const PassOptions& options = {});

  /// A copy with other options, which shares the network.
  [[nodiscard]] VectorExtractor with(const PassOptions& options) const;
  [[nodiscard]] const FeatureSpace& space() const { return space_; }

  void extract(std::span<const Sample> samples, const Receiver& take, Observer& observer) const;
  void extract(const Source& samples, const Receiver& take, Observer& observer) const;

 private:
  class LazyNetwork;

  FeatureSpace space_;
  PassOptions options_;
  std::shared_ptr<LazyNetwork> network_;
};

}  // namespace svmtool
