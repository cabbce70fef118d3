#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "svmtool/dataset.hpp"
#include "svmtool/matrix.hpp"
#include "svmtool/observer.hpp"

// Recognises the same part in another picture: saved again, lit a little differently, or shifted.
//
// The audit's sketches compare where a picture's main edges lie, and under a fixed camera those are the same for every
// part. What belongs to one part alone is its fine detail. Phase correlation gives that as much say as the edges, and
// finds it at any shift.
namespace svmtool {

/// The spectrum of a grey thumbnail.
class Fingerprint {
 public:
  /// What each picture takes while near-copies are found.
  static constexpr std::size_t kBytes = 32 << 10U;

  /// `pixels` are 8-bit BGR.
  explicit Fingerprint(const cv::Mat& pixels);

  /// The logarithms of its low frequencies' amplitudes. A shift hardly changes them, so they tell whom to compare with.
  [[nodiscard]] std::span<const float> outline() const { return outline_; }

  /// The share of the two pictures' detail that agrees at the best shift, from 0 to 1.
  [[nodiscard]] double agreement(const Fingerprint& other) const;

 private:
  cv::Mat phases_;  ///< Every frequency at one amplitude, in 8 bits, as cv::dft packs them.
  std::vector<float> outline_;
};

/// Which pictures must be held out together. Near-copies do not chain: each frame of a moving belt overlaps the next,
/// but not all others.
class NearCopies {
 public:
  NearCopies(std::span<const Sample> samples, std::span<const Fingerprint> fingerprints, Observer& observer);

  /// Whether the two have one group or one content, directly or through others; or else have near-copies among those.
  [[nodiscard]] bool together(std::size_t a, std::size_t b) const;

  /// One picture of each part: no two of them are together, and every other is together with one of them.
  [[nodiscard]] Indices one_of_each() const;

 private:
  Indices units_;               ///< For each picture, the first of its group or content.
  std::vector<Indices> alike_;  ///< For each such first picture, the sorted others that it has near-copies with.
};

/// Near-copies are found by how they stand out, which they cannot do where they are most of a set. Whether that seems
/// to be so: different parts of one design agree far less.
bool seem_one_part(std::span<const Fingerprint> fingerprints);

}  // namespace svmtool
