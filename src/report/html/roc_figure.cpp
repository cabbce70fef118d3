#include <fmt/format.h>

#include <cmath>
#include <string>

#include "report/html/figures.hpp"
#include "report/html/mustache.hpp"
#include "report/text/table.hpp"
#include "report/text/wording.hpp"
#include "svmtool/evaluation.hpp"

namespace svmtool {

Figure roc_figure(const Detection& detection) {
  constexpr double kSide = 280;  // In pixels, as templates/roc.svg has it.
  const auto place = [](double false_alarms, double misses) {
    return View{{"x", std::round(2 * kSide * false_alarms) / 2}, {"y", std::round(2 * kSide * misses) / 2}};
  };
  const Roc& roc = detection.roc.value();
  Table numbers{{"threshold", "false_alarm_rate", "miss_rate"}};
  View points = View::array();
  for (const RocPoint& point : roc.points) {
    numbers.rows.push_back(
        {fmt::to_string(point.threshold), fmt::to_string(point.false_alarm_rate), fmt::to_string(point.miss_rate)});
    const View next = place(point.false_alarm_rate, point.miss_rate);
    if (points.empty() || points.back() != next) points.push_back(next);
  }
  View ticks = View::array();
  for (int value = 0; value <= 100; value += 20)
    ticks.push_back({{"x", kSide * value / 100}, {"y", kSide * (100 - value) / 100}, {"text", value}});
  const View own = place(detection.false_alarm_rate.value_or(0), detection.miss_rate.value_or(0));
  return {
      fill_template("roc.svg", {{"points", points}, {"ticks", ticks}, {"own", own}, {"auroc", percent(roc.auroc, 2)}}),
      numbers};
}

}  // namespace svmtool
