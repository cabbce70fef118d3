#include "svmtool/image/decode_options.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace svmtool {
namespace {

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

}  // namespace svmtool
