#include "report/text/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/phrases.hpp"
#include "svmtool/cross_validation.hpp"
#include "svmtool/features.hpp"
#include "svmtool/kernel.hpp"
#include "svmtool/training.hpp"

namespace svmtool {
namespace {

template <class ValueOf>
std::string range_of(std::string_view name, std::span<const GridPoint> points, const ValueOf& value_of) {
  const auto ends = std::ranges::minmax(points, {}, value_of);
  const std::string low = short_number(value_of(ends.min));
  const std::string high = short_number(value_of(ends.max));
  return fmt::format("{}={}", name, low == high ? low : low + ".." + high);
}

}  // namespace

std::string percent(double fraction, int decimals) { return fmt::format("{:.{}f}", 100 * fraction, decimals); }

std::string percent_with_deviation(const MeanAndDeviation& fraction) {
  return percent(fraction.mean, 2) + " ± " + percent(fraction.deviation, 2);
}

std::string short_number(double value) { return fmt::format("{:.4g}", value); }

std::string parameter_ranges(std::span<const GridPoint> points) {
  std::string text = range_of("C", points, [](const GridPoint& point) { return point.cost; });
  for (const Parameter parameter : points.front().kernel.type->parameters()) {
    text += ' ' + range_of(info(parameter).name, points,
                           [&](const GridPoint& point) { return point.kernel.parameters[parameter]; });
  }
  if (points.front().mix)
    text += ' ' + range_of("mix", points, [](const GridPoint& point) { return point.mix.value_or(0); });
  return text;
}

std::string data_summary(const Features& data, std::size_t class_count) {
  const std::string skipped = data.skipped.empty() ? "" : fmt::format(" ({} skipped)", data.skipped.size());
  if (class_count == 1 && data.samples.front().label().empty())
    return count_of(data.samples.size(), data.noun()) + " without classes" + skipped;
  return fmt::format("{} in {}{}", count_of(data.samples.size(), data.noun()), count_of(class_count, "class"), skipped);
}

}  // namespace svmtool
