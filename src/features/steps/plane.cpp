#include "features/steps/plane.hpp"

#include <algorithm>

namespace svmtool {

void Plane::repeat_edges() {
  const int last_x = kMargin + width() - 1;
  const int last_y = kMargin + height() - 1;
  for (int y = kMargin; y <= last_y; ++y) {
    Value* values = values_[y];
    std::fill_n(values, kMargin, values[kMargin]);
    std::fill_n(values + last_x + 1, kMargin, values[last_x]);
  }
  for (int i = 1; i <= kMargin; ++i) {
    std::copy_n(values_[kMargin], values_.cols, values_[kMargin - i]);
    std::copy_n(values_[last_y], values_.cols, values_[last_y + i]);
  }
}

Plane blurred(const Plane& plane, int step) {
  const int width = plane.width();
  return {plane.size(), [&plane, width, step](int y, Plane::Value* __restrict out) {
            const Plane::Value* above = plane.row(y - step);
            const Plane::Value* middle = plane.row(y);
            const Plane::Value* below = plane.row(y + step);
            const auto column = [=](int x) { return above[x] + 2 * middle[x] + below[x]; };
            for (int x = 0; x < width; ++x) {
              const auto sum = static_cast<Plane::Value>(column(x - step) + 2 * column(x) + column(x + step));
              // Ties go to even, so that a mirror image, whose slopes are negated, is rounded alike.
              out[x] = static_cast<Plane::Value>(static_cast<Plane::Value>(sum + 7 + ((sum >> 4) & 1)) >> 4);
            }
          }};
}

Plane denoised(const Plane& plane) {
  constexpr int kNoise = 5 * Plane::kLevel / 2;  // 2.5 levels squared
  const int width = plane.width();
  const Plane mean = blurred(plane);
  const Plane squares(plane.size(), [&](int y, Plane::Value* __restrict out) {
    const Plane::Value* values = plane.row(y);
    const Plane::Value* means = mean.row(y);
    for (int x = 0; x < width; ++x) {
      const int detail = values[x] - means[x];
      out[x] = static_cast<Plane::Value>(std::min(detail * detail / Plane::kLevel, Plane::kMax));
    }
  });
  const Plane variance = blurred(blurred(squares), 2);
  return {plane.size(), [&](int y, Plane::Value* __restrict out) {
            const Plane::Value* values = plane.row(y);
            const Plane::Value* means = mean.row(y);
            const Plane::Value* variances = variance.row(y);
            for (int x = 0; x < width; ++x) {
              const int noise = (values[x] - means[x]) * kNoise / std::max<int>(variances[x], kNoise);
              out[x] = static_cast<Plane::Value>(values[x] - noise);
            }
          }};
}

Plane decimated(const Plane& plane, int step) {
  const cv::Size size((plane.width() + step - 1) / step, (plane.height() + step - 1) / step);
  return {size, [&](int y, Plane::Value* out) {
            const Plane::Value* in = plane.row(y * step);
            for (int x = 0; x < size.width; ++x) out[x] = in[x * step];
          }};
}

}  // namespace svmtool
