#include <fmt/format.h>

#include <cmath>

#include "svmtool/report/html/figures.hpp"
#include "svmtool/report/html/mustache.hpp"
#include "svmtool/report/wording.hpp"

namespace svmtool {

Figure reliability_figure(std::span<const ReliabilityBin> bins) {
  // In pixels, as templates/reliability.svg has them.
  constexpr double kSide = 280;
  constexpr double kLargestRadius = 11;
  constexpr double kLeastRadius = 2;

  const std::size_t fullest = std::ranges::max(bins, {}, &ReliabilityBin::samples).samples;
  Table numbers{{"confidence", "accuracy", "samples"}};
  View points = View::array();
  for (const ReliabilityBin& bin : bins) {
    if (bin.samples == 0) continue;
    numbers.rows.push_back({fmt::to_string(bin.confidence), fmt::to_string(bin.accuracy), fmt::to_string(bin.samples)});
    points.push_back({{"x", bin.confidence * kSide},
                      {"y", (1 - bin.accuracy) * kSide},
                      {"radius", std::max(kLeastRadius, kLargestRadius * std::sqrt(share(bin.samples, fullest)))},
                      {"confidence", percent(bin.confidence)},
                      {"accuracy", percent(bin.accuracy)},
                      {"samples", bin.samples}});
  }
  View ticks = View::array();
  for (int value = 0; value <= 100; value += 20) {
    ticks.push_back({{"x", kSide * value / 100}, {"y", kSide * (100 - value) / 100}, {"text", value}});
  }
  return {fill_template("reliability.svg", {{"points", points}, {"ticks", ticks}}), numbers};
}

}  // namespace svmtool
