#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "svmtool/image.hpp"

// Recognises an image after it was saved again, resized, mirrored, turned by right angles, or cropped a little.
//
// Feature vectors are of no use for this: they are built to make different images of one thing alike. A fingerprint
// records what is accidental in an image, in 384 bits about the waves that make up its grey thumbnail. Its last word
// holds the mean colour, the contrast, and how much of the image is flat.
namespace svmtool {

/// The fingerprint of an image that is too small or too flat to be told from others. It matches nothing.
constexpr Fingerprint kFeatureless{};

constexpr int kFingerprintBits = 384;

/// `pixels` are 8-bit BGR.
Fingerprint fingerprint_of(const cv::Mat& pixels);

/// The number of bits that differ, in the best of the eight orientations. Unrelated images differ in nearly half.
int fingerprint_distance(const Fingerprint& a, const Fingerprint& b);

/// Whether most of the image is flat, like a drawing's background. Two such images may differ, yet agree in every bit.
bool is_plain(const Fingerprint& print);

/// Whether the mean colours and the contrasts are as near as compression, a crop or a flickering lamp leaves them.
/// Plain images must be nearer.
bool have_one_tone(const Fingerprint& a, const Fingerprint& b);

/// The words that an image keeps in every orientation, though not in the same order. An index can sort by them.
inline std::array<std::uint64_t, 3> stable_words(const Fingerprint& print) { return {print[0], print[4], print[5]}; }

}  // namespace svmtool
