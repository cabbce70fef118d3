#include "features/steps/orientation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace svmtool {
namespace {

using Value = Plane::Value;

/// Eight times the gradient of row `y`, by Sobel's filters.
void sobel_row(const Plane& plane, int y, Value* __restrict across, Value* __restrict down) {
  const Value* above = plane.row(y - 1);
  const Value* middle = plane.row(y);
  const Value* below = plane.row(y + 1);
  const auto column = [=](int x) { return above[x] + 2 * middle[x] + below[x]; };
  const auto rise = [=](int x) { return below[x] - above[x]; };
  for (int x = 0, width = plane.width(); x < width; ++x) {
    across[x] = static_cast<Value>(column(x + 1) - column(x - 1));
    down[x] = static_cast<Value>(rise(x - 1) + 2 * rise(x) + rise(x + 1));
  }
}

/// The field before averaging. As e^(2 i theta) = g^2 / |g|^2, it needs no trigonometry, but only operations whose
/// rounding IEEE 754 prescribes.
void harmonics(const std::vector<Value>& across, const std::vector<Value>& down, Value* __restrict strength,
               Value* __restrict cos2, Value* __restrict sin2, Value* __restrict cos4, Value* __restrict sin4) {
  constexpr float kGain = OrientationField::kUnit / (8.0F * Plane::kLevel);
  constexpr float kTiny = 0x1p-30F;  // Spares a branch where the gradient is 0, and is rounded away elsewhere.
  for (std::size_t i = 0; i < across.size(); ++i) {
    const float x = across[i];
    const float y = down[i];
    const float square = x * x + y * y;
    const float inverse = 1 / (square + kTiny);
    const float c = (x * x - y * y) * inverse;
    const float s = 2 * x * y * inverse;
    const float m = std::sqrt(square) * kGain;
    strength[i] = static_cast<Value>(m);
    cos2[i] = static_cast<Value>(m * c);
    sin2[i] = static_cast<Value>(m * s);
    cos4[i] = static_cast<Value>(m * (c * c - s * s));
    sin4[i] = static_cast<Value>(m * (2 * c * s));
  }
}

Plane pooled(const Plane& plane) { return blurred(decimated(plane, 2)); }

}  // namespace

OrientationField orientation_field(const Plane& plane) {
  const int width = plane.width();
  std::vector<Value> across(plane.area());
  std::vector<Value> down(plane.area());
  for (int y = 0; y < plane.height(); ++y) sobel_row(plane, y, &across[y * width], &down[y * width]);

  cv::Mat_<Value> parts(5, static_cast<int>(plane.area()));
  harmonics(across, down, parts[0], parts[1], parts[2], parts[3], parts[4]);
  const auto averaged = [&](int part) {
    return pooled(
        blurred({plane.size(), [&](int y, Value* out) { std::copy_n(parts[part] + y * width, width, out); }}));
  };
  return {averaged(0), {averaged(1), averaged(2)}, {averaged(3), averaged(4)}};
}

OrientationField coarser(const OrientationField& field) {
  return {pooled(field.strength),
          {pooled(field.doubled[0]), pooled(field.doubled[1])},
          {pooled(field.quadrupled[0]), pooled(field.quadrupled[1])}};
}

Plane agreement(const std::array<Plane, 2>& harmonic, const Plane& strength) {
  constexpr int kDamping = OrientationField::kUnit / 2;
  return {strength.size(), [&](int y, Value* __restrict out) {
            const Value* real = harmonic[0].row(y);
            const Value* imaginary = harmonic[1].row(y);
            const Value* length = strength.row(y);
            for (int x = 0, width = strength.width(); x < width; ++x) {
              const auto square = static_cast<float>(real[x] * real[x] + imaginary[x] * imaginary[x]);
              const auto share =
                  static_cast<Value>(kFullAgreement * std::sqrt(square) / static_cast<float>(length[x] + kDamping));
              out[x] = std::min(share, Value{kFullAgreement - 1});
            }
          }};
}

}  // namespace svmtool
