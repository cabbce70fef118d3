#include "image/intensity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <opencv2/core/mat.hpp>

#include "svmtool/error.hpp"

namespace svmtool {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <class Integer>
DeepScale integer_scale() {
  return {.full = {std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()}};
}

/// Rounds and clips to 0 ... 255. NaN fails the comparison, and so becomes 0.
std::uint8_t clipped_level(double level) {
  return level > 0 ? static_cast<std::uint8_t>(cvRound(std::min(level, 255.0))) : 0;
}

/// Undoes premultiplication. Rounding can leave a colour a little above its alpha, which must not widen the range.
double straight_colour(double sample, double alpha, double opaque) {
  return alpha > 0 && alpha < 1 ? std::min(sample / alpha, std::max(opaque, sample)) : sample;
}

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

  const double gain = 255 / (range.high - range.low);
  const double opaque = scale.full.high;
  const bool premultiplied = raster.premultiplied;
  const int colours = raster.colour_channels();
  const int channels = raster.samples.channels();
  cv::Mat levels(raster.samples.size(), CV_8UC(channels));
  IntensityRange extremes{kInfinity, -kInfinity};
  cv::Mat row;  // Doubles hold every kind of sample exactly, so one loop serves them all.
  for (int y = 0; y < levels.rows; ++y) {
    raster.samples.row(y).convertTo(row, CV_64F);
    const auto* in = row.ptr<double>();
    std::uint8_t* out = levels.ptr(y);
    for (int x = 0; x < levels.cols; ++x, in += channels, out += channels) {
      const double alpha = channels > colours ? in[colours] / opaque : 1;
      if (channels > colours) out[colours] = clipped_level(255 * alpha);
      for (int c = 0; c < colours; ++c) {
        const double value = premultiplied ? straight_colour(in[c], alpha, opaque) : in[c];
        out[c] = clipped_level((value - range.low) * gain);
        if (alpha > 0 && std::isfinite(value))
          extremes = {std::min(extremes.low, value), std::max(extremes.high, value)};
      }
    }
  }
  raster.samples = levels;
  raster.deep.reset();
  raster.premultiplied = false;

  IntensityRanges seen;
  // An image with no visible value gets 0 to 0, since it still counts as a deep one.
  seen.*slot = extremes.low <= extremes.high ? extremes : IntensityRange{};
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
