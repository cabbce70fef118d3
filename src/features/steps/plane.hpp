#pragma once

#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace svmtool {

/// One channel of an image in fixed point. Integers give the same result on every processor, and 16 bits let the
/// compiler work on many at once. Values lie from `kMin` to `kMax`, so that a sum of 16 still fits.
///
/// The outermost pixels are repeated `kMargin` times all round, so filters need no special case at the edge.
class Plane {
 public:
  using Value = std::int16_t;
  static constexpr int kLevel = 16;  ///< The value of one step of an 8-bit image.
  static constexpr int kMin = -2048;
  static constexpr int kMax = 2047;
  static constexpr int kMargin = 4;

  /// Calls `fill_row(y, values)` to set the `size.width` values of each row.
  template <class FillRow>
  Plane(cv::Size size, const FillRow& fill_row) : values_(size.height + 2 * kMargin, size.width + 2 * kMargin) {
    for (int y = 0; y < size.height; ++y) fill_row(y, values_[y + kMargin] + kMargin);
    repeat_edges();
  }

  [[nodiscard]] int width() const { return values_.cols - 2 * kMargin; }
  [[nodiscard]] int height() const { return values_.rows - 2 * kMargin; }
  [[nodiscard]] cv::Size size() const { return {width(), height()}; }
  [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(width()) * height(); }

  /// Both `y` and the index into the row may reach into the margin.
  [[nodiscard]] const Value* row(int y) const { return values_[y + kMargin] + kMargin; }

 private:
  void repeat_edges();

  cv::Mat_<Value> values_;
};

/// `plane` under the binomial filter [1 2 1]' [1 2 1] / 16, with its taps `step` pixels apart (kMargin at most).
Plane blurred(const Plane& plane, int step = 1);

/// `plane` without noise of about 2 levels, by Lee's filter. With d = plane - blurred(plane), v the local mean of
/// d^2, and n the v of such noise alone, the result is plane - d min(1, n / v). So flat regions
/// are smoothed, while edges and clear textures stay as they are.
Plane denoised(const Plane& plane);

/// Every `step`-th pixel of every `step`-th row, starting with the first.
Plane decimated(const Plane& plane, int step);

}  // namespace svmtool
