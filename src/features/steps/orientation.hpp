#pragma once

#include <array>

#include "features/steps/plane.hpp"

namespace svmtool {

/// Local averages of the gradient g = m e^(i theta).
///
/// Plain averaging would cancel the two flanks of a line. Doubling the angle makes parallel edges agree, as in the
/// structure tensor, and quadrupling it makes edges at right angles agree too.
struct OrientationField {
  static constexpr int kUnit = 8;  ///< The value of a slope of one level per pixel. The steepest fits in a Plane.

  Plane strength;                   ///< The average of m.
  std::array<Plane, 2> doubled;     ///< The real and imaginary part of the average of m e^(2 i theta).
  std::array<Plane, 2> quadrupled;  ///< Likewise for m e^(4 i theta).
};

/// The field of `plane`'s Sobel gradient, averaged with sigma = 1.6 pixels, at half the size of `plane`.
OrientationField orientation_field(const Plane& plane);

/// `field` averaged over twice the distance, at half the size.
OrientationField coarser(const OrientationField& field);

/// The value of perfect agreement, which `agreement` approaches but never reaches.
constexpr int kFullAgreement = 256;

/// How far edges agree at each pixel: the length of the averaged vector over the average length. Adding half a level
/// per pixel to the divisor keeps the faintest slopes from looking like structure.
Plane agreement(const std::array<Plane, 2>& harmonic, const Plane& strength);

}  // namespace svmtool
