#include "svmtool/image/intensity.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "svmtool/base/error.hpp"

namespace svmtool {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class Integer>
DeepScale integer_scale() {
  return {.full = {std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()}};
}

/// Written so that NaN, which fails every comparison, becomes 0.
std::uint8_t clipped_level(double level) {
  return level > 0 ? static_cast<std::uint8_t>(cvRound(std::min(level, 255.0))) : 0;
}

/// Maps the pixels of one raster, and keeps the extremes of those that it has met.
class LevelMap {
 public:
  LevelMap(const Raster& raster, IntensityRange range, double opaque)
      : has_alpha_(raster.has_alpha()),
        premultiplied_(raster.premultiplied),
        colours_(raster.samples.channels() - (has_alpha_ ? 1 : 0)),
        low_(range.low),
        gain_(255 / (range.high - range.low)),
        opaque_(opaque) {}

  void map_pixel(const double* samples, std::uint8_t* levels) {
    double alpha = 1;
    if (has_alpha_) {
      alpha = samples[colours_] / opaque_;
      levels[colours_] = clipped_level(255 * alpha);
    }
    const bool visible = alpha > 0;
    for (int c = 0; c < colours_; ++c) {
      // Rounding can leave a premultiplied colour a little above its alpha, which must not widen the range.
      const bool divide = premultiplied_ && visible && alpha < 1;
      const double value = divide ? std::min(samples[c] / alpha, std::max(opaque_, samples[c])) : samples[c];
      levels[c] = clipped_level((value - low_) * gain_);
      if (visible && std::isfinite(value)) seen_ = {std::min(seen_.low, value), std::max(seen_.high, value)};
    }
  }

  /// 0 to 0 if there was nothing to see: the image is still a deep one.
  [[nodiscard]] IntensityRange seen() const { return seen_.low <= seen_.high ? seen_ : IntensityRange{}; }

 private:
  bool has_alpha_;
  bool premultiplied_;
  int colours_;
  double low_;
  double gain_;
  double opaque_;
  IntensityRange seen_{kInfinity, -kInfinity};
};

}  // namespace

std::optional<DeepScale> scale_of_depth(int depth) {
  switch (depth) {
    case CV_8U:
      return std::nullopt;
    case CV_8S:
      return integer_scale<std::int8_t>();
    case CV_16U:
      return integer_scale<std::uint16_t>();
    case CV_16S:
      return integer_scale<std::int16_t>();
    case CV_32S:
      return integer_scale<std::int32_t>();
    default:
      return DeepScale{.floating = true, .full = {0, 1}};
  }
}

IntensityRanges convert_to_levels(Raster& raster, const IntensityRanges& ranges) {
  if (!raster.deep) return {};
  const DeepScale scale = *raster.deep;
  const auto slot = scale.floating ? &IntensityRanges::floating : &IntensityRanges::integer;
  const IntensityRange range = (ranges.*slot).value_or(scale.full);
  if (!(range.low < range.high)) throw UsageError("an intensity range must have its low end below its high end");

  LevelMap map(raster, range, scale.full.high);
  const int channels = raster.samples.channels();
  cv::Mat levels(raster.samples.size(), CV_8UC(channels));
  cv::Mat row;  // Doubles hold every kind of sample exactly, so one loop serves them all.
  for (int y = 0; y < levels.rows; ++y) {
    raster.samples.row(y).convertTo(row, CV_64F);
    const auto* in = row.ptr<double>();
    std::uint8_t* out = levels.ptr(y);
    for (int i = 0; i < levels.cols * channels; i += channels) map.map_pixel(in + i, out + i);
  }
  raster.samples = levels;
  raster.deep.reset();
  raster.premultiplied = false;

  IntensityRanges seen;
  seen.*slot = map.seen();
  return seen;
}

}  // namespace svmtool
