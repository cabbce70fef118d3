#include "learning/grid_point.hpp"

#include "learning/task.hpp"

namespace svmtool {
namespace {

bool has_clearly_less_error(const GridPoint& a, const GridPoint& b, const Task& task, std::size_t samples) {
  return b.validation_error - a.validation_error >
         task.unit.noise((a.validation_error + b.validation_error) / 2, samples);
}

template <class ValueOf>
std::string range_of(std::string_view name, std::span<const GridPoint> points, const ValueOf& value_of) {
  const auto ends = std::ranges::minmax(points, {}, value_of);
  const std::string low = short_number(value_of(ends.min));
  const std::string high = short_number(value_of(ends.max));
  return fmt::format("{}={}", name, low == high ? low : low + ".." + high);
}

}  // namespace

bool does_better(const GridPoint& a, const GridPoint& b) {
  // Means of equal errors can differ by rounding.
  const bool is_tie = std::abs(a.validation_error - b.validation_error) <= 1e-12 * a.validation_error;
  return is_tie ? a.margin_loss < b.margin_loss : a.validation_error < b.validation_error;
}

bool does_clearly_better(const GridPoint& a, const GridPoint& b, const Task& task, std::size_t samples) {
  constexpr double kClearShare = 0.8;
  return has_clearly_less_error(a, b, task, samples) ||
         (does_better(a, b) && a.margin_loss < kClearShare * b.margin_loss);
}

std::size_t best_point(std::span<const GridPoint> points, const Task& task, std::size_t samples, bool are_few) {
  const std::size_t least = std::ranges::min_element(points, does_better) - points.begin();
  // An error at the best thresholds cannot see an arbitrary bias at all.
  if (!task.fits_thresholds && !are_few) return least;
  // All points within the error's noise count as tied.
  std::size_t best = least;
  for (std::size_t p = 0; p < points.size(); ++p) {
    if (points[p].margin_loss < points[best].margin_loss &&
        !has_clearly_less_error(points[least], points[p], task, samples))
      best = p;
  }
  return best;
}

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

OrderedJson parameters_json(const GridPoint& point) {
  const Kernel& kernel = point.kernel;
  OrderedJson parameters{{"C", point.cost}};
  for (const Parameter parameter : kernel.type->parameters()) {
    const double value = kernel.parameters[parameter];
    parameters[std::string(info(parameter).name)] =
        parameter == Parameter::Degree ? OrderedJson(static_cast<int>(value)) : OrderedJson(value);
  }
  if (point.mix) parameters["mix"] = *point.mix;
  return parameters;
}

}  // namespace svmtool
