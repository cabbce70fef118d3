#include "image/intensity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <opencv2/core/mat.hpp>

#include "image/raster.hpp"
#include "svmtool/error.hpp"
#include "svmtool/image.hpp"
#include "svmtool/observer.hpp"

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

std::optional<IntensityRange> hull(const std::optional<IntensityRange>& a, const std::optional<IntensityRange>& b) {
  if (!a || !b) return a ? a : b;
  return IntensityRange{std::min(a->low, b->low), std::max(a->high, b->high)};
}

/// The least power of two that is at least the positive `value`, short of infinity.
double power_of_two_from(double value) {
  const double below = std::ldexp(1.0, std::ilogb(value));
  return below == value ? value : std::min(2 * below, std::numeric_limits<double>::max());
}

double rounded_low(double low) { return low < 0 ? -power_of_two_from(-low) : 0; }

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

IntensityRanges widest(const IntensityRanges& a, const IntensityRanges& b) {
  return {hull(a.integer, b.integer), hull(a.floating, b.floating)};
}

IntensityRanges rounded_up(const IntensityRanges& seen) {
  IntensityRanges ranges;
  if (const auto& range = seen.integer) {
    ranges.integer = {rounded_low(range->low), power_of_two_from(std::max(range->high + 1, 256.0)) - 1};
  }
  if (const auto& range = seen.floating) {
    ranges.floating = {rounded_low(range->low), power_of_two_from(std::max(range->high, 1.0))};
  }
  return ranges;
}

void warn_of_unsuited_range(const IntensityRanges& seen, const IntensityRanges& ranges, Observer& observer) {
  for (const auto kind : {&IntensityRanges::integer, &IntensityRanges::floating}) {
    const std::optional<IntensityRange>& values = seen.*kind;
    const std::optional<IntensityRange>& range = ranges.*kind;
    if (values && !range) {
      observer.warning({fmt::format("some images have {} samples, but the model was trained on none",
                                    kind == &IntensityRanges::integer ? "deep integer" : "floating-point"),
                        {Diagnosis::MissingRange}});
    } else if (values && (values->low < range->low || values->high > range->high)) {
      observer.warning({fmt::format("pixel values run from {} to {}, and are clipped to the range {},{}", values->low,
                                    values->high, range->low, range->high)});
    }
  }
}

bool lacks_range(const IntensityRanges& seen, const IntensityRanges& ranges) {
  return (seen.integer && !ranges.integer) || (seen.floating && !ranges.floating);
}

}  // namespace svmtool
