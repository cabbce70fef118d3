#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "report/html/figures.hpp"
#include "report/html/mustache.hpp"
#include "report/text/table.hpp"
#include "svmtool/dataset.hpp"
#include "svmtool/evaluation.hpp"

namespace svmtool {

Figure fit_figure(std::span<const Outcome> outcomes, std::span<const Sample> samples) {
  constexpr double kSide = 280;  // In pixels, as templates/fit.svg has it.
  Table numbers{{"sample", "true", "predicted"}};
  Interval span{HUGE_VAL, -HUGE_VAL};
  for (const Outcome& outcome : outcomes) {
    const NumberOutcome& number = outcome.number.value();
    const double value = number.estimate.value;
    numbers.rows.push_back({samples[outcome.sample].name(), fmt::to_string(number.truth), fmt::to_string(value)});
    span = {std::min({span.low, number.truth, value}), std::max({span.high, number.truth, value})};
  }
  const double step = round_step(std::max({span.high - span.low, 1e-9 * std::abs(span.high), 1e-100}) / 5);
  const double first = std::floor(span.low / step);
  const int steps = std::max(1, static_cast<int>(std::ceil(span.high / step) - first));
  const auto place = [&](double value) { return (value / step - first) / steps * kSide; };

  View ticks = View::array();
  for (int i = 0; i <= steps; ++i) {
    ticks.push_back({{"x", kSide * i / steps},
                     {"y", kSide * (steps - i) / steps},
                     {"text", fmt::format("{:.10g}", (first + i) * step)}});
  }
  View points = View::array();
  for (const std::size_t i : Random(0).sample(all_indices(outcomes.size()), kMostPlottedPoints)) {
    const NumberOutcome& number = outcomes[i].number.value();
    const Interval& interval = number.estimate.interval;
    points.push_back({{"x", place(number.truth)},
                      {"y", kSide - place(number.estimate.value)},
                      {"outside", interval.low < interval.high && !interval.holds(number.truth)}});
  }
  return {fill_template("fit.svg", {{"points", points}, {"ticks", ticks}, {"crowded", points.size() > 500}}), numbers};
}

}  // namespace svmtool
